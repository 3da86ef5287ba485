#pragma once

#include "engine/game/solution.hpp"
#include "kernels/matches/rules.hpp"

namespace croupier::matches {

/// `wins` and `win_by_game`. Throws OutOfReach, within about a second, past its limits.
Solution solve_trial(const Rules& rules, const StopFlag& stop);

}  // namespace croupier::matches
