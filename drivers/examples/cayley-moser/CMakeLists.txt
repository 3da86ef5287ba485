cmake_minimum_required(VERSION 3.22)
project(cayley-moser LANGUAGES CXX)

find_package(croupier 1.0 REQUIRED)

add_executable(cayley-moser main.cpp)
target_link_libraries(cayley-moser PRIVATE croupier::croupier)
