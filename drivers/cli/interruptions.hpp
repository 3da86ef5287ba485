#pragma once

#include <optional>

#include "engine/core/stop.hpp"

namespace croupier {

/// The flag that SIGINT, SIGTERM, SIGHUP and the warnings of schedulers (SIGUSR1, SIGUSR2, SIGXCPU)
/// raise from now on. It is also raised a little before `time_limit` seconds have passed, and
/// before Slurm ends the job if SLURM_JOB_END_TIME says when.
StopFlag& watch_for_interruptions(std::optional<double> time_limit);

}  // namespace croupier
