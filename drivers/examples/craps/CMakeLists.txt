cmake_minimum_required(VERSION 3.22)
project(craps LANGUAGES CXX)

find_package(croupier 1.0 REQUIRED)

add_executable(craps main.cpp)
target_link_libraries(craps PRIVATE croupier::croupier)
