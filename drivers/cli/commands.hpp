#pragma once

#include "drivers/cli/invocation.hpp"

// Each command's work. grammar.cpp has its name, its options and its help.

namespace croupier {

ExitStatus verify_command(const Invocation& call);
ExitStatus simulate_command(const Invocation& call);
ExitStatus exact_command(const Invocation& call);
ExitStatus optimize_command(const Invocation& call);
ExitStatus race_command(const Invocation& call);  ///< `optimize --method simulation`
ExitStatus sweep_command(const Invocation& call);
ExitStatus scale_command(const Invocation& call);
ExitStatus resume_command(const Invocation& call);

ExitStatus merge_command(const Invocation& call);
ExitStatus show_command(const Invocation& call);
ExitStatus report_command(const Invocation& call);

ExitStatus play_command(const Invocation& call);
ExitStatus replay_command(const Invocation& call);
ExitStatus games_command(const Invocation& call);
ExitStatus rules_command(const Invocation& call);

ExitStatus rng_command(const Invocation& call);
ExitStatus completion_command(const Invocation& call);
ExitStatus man_command(const Invocation& call);

/// The thread counts that `scale` is to measure, in rising order.
std::vector<unsigned> threads_to_scale(const Arguments& arguments);

}  // namespace croupier
