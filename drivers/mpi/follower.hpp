#pragma once

#include "drivers/mpi/post.hpp"
#include "engine/job/job.hpp"

namespace croupier {

/// Works for rank 0 until it ends the job. orders.hpp has the letters.
void follow(Post& post, const Means& means);

}  // namespace croupier
