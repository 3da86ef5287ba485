# What a user's game links, under the same name as find_package gives it.
add_library(croupier_library INTERFACE)
add_library(croupier::croupier ALIAS croupier_library)
target_include_directories(croupier_library INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(croupier_library INTERFACE croupier_cli croupier_engine)
