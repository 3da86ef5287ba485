# The whole command line, for any catalogue of games.
add_library(croupier_cli STATIC ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
croupier_add_unit(croupier_cli commands cli play report show)
croupier_add_unit(croupier_cli mpi mpi)  # apart, for tests/drivers/no_mpi to replace
target_link_libraries(croupier_cli PUBLIC croupier_engine PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
set_source_files_properties(cli/arguments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Nothing here is hot, and this halves the time to build it.
target_compile_options(croupier_cli PRIVATE $<$<CONFIG:Release>:-O1>)
if(CROUPIER_MPI)
  target_link_libraries(croupier_cli PRIVATE MPI::MPI_C)
  target_compile_definitions(croupier_cli PRIVATE CROUPIER_MPI OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()

# Looks up the commit at every build, and touches the file only if that has changed.
add_custom_target(croupier_version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/version.cmake
  BYPRODUCTS ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_dependencies(croupier_cli croupier_version)

add_executable(croupier main.cpp)
target_link_libraries(croupier PRIVATE croupier_cli croupier_kernels)
croupier_set_warnings(croupier)
