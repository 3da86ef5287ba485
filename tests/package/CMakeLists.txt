# The examples, built in the tree. check.sh builds them again, against the installed package.
set(examples ${PROJECT_SOURCE_DIR}/drivers/examples)
file(GLOB mains RELATIVE ${examples} CONFIGURE_DEPENDS ${examples}/*/main.cpp)
list(TRANSFORM mains REPLACE "/main.cpp" "" OUTPUT_VARIABLE names)
foreach(name IN LISTS names)
  add_executable(${name} ${examples}/${name}/main.cpp)
  target_link_libraries(${name} PRIVATE croupier::croupier)
  croupier_set_warnings(${name})
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
endforeach()

add_test(NAME package/examples
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples.sh ${PROJECT_BINARY_DIR}/examples)
add_test(NAME package/run-script COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_script.sh)
