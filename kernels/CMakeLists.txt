add_library(croupier_kernels STATIC)
croupier_add_folders(croupier_kernels . cards dice draws mastermind matches monopoly)
target_link_libraries(croupier_kernels PUBLIC croupier_engine PRIVATE hwy::hwy TBB::tbb)
