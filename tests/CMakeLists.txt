find_package(Catch2 REQUIRED)
croupier_find(rapidcheck rapidcheck.h rapidcheck)
croupier_find(random123 Random123/philox.h)

add_library(croupier_test_main OBJECT main.cpp)
target_compile_definitions(croupier_test_main PUBLIC CROUPIER_CATCH_VERSION=${Catch2_VERSION_MAJOR})
target_link_libraries(croupier_test_main PUBLIC Catch2::Catch2 croupier::rapidcheck)
target_compile_features(croupier_test_main PUBLIC cxx_std_20)
target_compile_options(croupier_test_main PRIVATE -O0)

# One program, and one CTest test, for each folder of tests: test_engine_random for engine/random.
file(GLOB folders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*/*_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  string(MAKE_C_IDENTIFIER test_${folder} target)
  add_executable(${target})
  croupier_add_folders(${target} ${folder})
  # Test macros take several times as long to optimise as the tests take to run.
  target_compile_options(${target} PRIVATE -O1)
  target_link_libraries(${target} PRIVATE croupier_test_main croupier_engine croupier::pcg
                                          croupier::random123 TBB::tbb)
  if(folder MATCHES "^kernels/(.*)")
    target_link_libraries(${target} PRIVATE croupier_${CMAKE_MATCH_1})
  endif()
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${folder} COMMAND ${target})
endforeach()
