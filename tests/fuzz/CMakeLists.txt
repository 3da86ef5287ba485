# A project of its own, since it needs Clang and other flags. tools/fuzz builds and runs it.
cmake_minimum_required(VERSION 3.22)
project(croupier_fuzz LANGUAGES C CXX)

add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
                    -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
set(CROUPIER_MPI OFF CACHE BOOL "")
add_subdirectory(../.. croupier EXCLUDE_FROM_ALL)

add_executable(fuzz_parsers parsers.cpp json_mutator.cpp)
target_link_libraries(fuzz_parsers PRIVATE croupier_cli croupier_kernels)
