add_library(croupier_kernels STATIC)
croupier_add_folders(croupier_kernels .)

# A library for each game's folder, so that a game and its tests build without the others.
file(GLOB games RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */family.cpp)
list(TRANSFORM games REPLACE "/family.cpp" "")
foreach(game IN LISTS games)
  add_library(croupier_${game} STATIC)
  croupier_add_folders(croupier_${game} ${game})
  target_link_libraries(croupier_${game} PUBLIC croupier_engine PRIVATE hwy::hwy TBB::tbb)
  target_link_libraries(croupier_kernels PUBLIC croupier_${game})
endforeach()
