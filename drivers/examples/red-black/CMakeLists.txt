cmake_minimum_required(VERSION 3.22)
project(red-black LANGUAGES CXX)

find_package(croupier 1.0 REQUIRED)

add_executable(red-black main.cpp)
target_link_libraries(red-black PRIVATE croupier::croupier)
