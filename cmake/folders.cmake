function(croupier_set_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    # GCC 12 sees overlaps in "literal" + std::string that are not there (its bug 105329).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    # Clang objects to the insides of libstdc++ 12's std::stable_sort.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
    $<$<BOOL:${CROUPIER_WERROR}>:-Werror>)
endfunction()

# Adds every .cpp file of the given folders to a target. A unity build compiles them as one unit,
# since parsing and instantiating the libraries' headers costs more than most folders do.
# Highway includes a _simd.cpp file once for each instruction set, so those stand alone.
function(croupier_add_unit target name)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    list(FILTER sources EXCLUDE REGEX "_simd\\.cpp$")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  croupier_set_warnings(${target})
endfunction()

# Sets `result` to the folders that hold a file matching `pattern`.
function(croupier_find_folders result pattern)
  file(GLOB folders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${pattern})
  list(TRANSFORM folders REPLACE "/[^/]*$" "")
  list(REMOVE_DUPLICATES folders)
  set(${result} ${folders} PARENT_SCOPE)
endfunction()
