# A project that takes croupier from the git repository CROUPIER_URL.
cmake_minimum_required(VERSION 3.22)
project(fetch LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(croupier GIT_REPOSITORY ${CROUPIER_URL} GIT_TAG main)
FetchContent_MakeAvailable(croupier)

add_executable(craps ${croupier_SOURCE_DIR}/drivers/examples/craps/main.cpp)
target_link_libraries(craps PRIVATE croupier::croupier)
