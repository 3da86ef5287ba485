#pragma once

#include "engine/core/stop.hpp"
#include "engine/game/solution.hpp"
#include "kernels/dice/odds.hpp"

namespace croupier::dice {

/// `points` and `win`. Of a very long match it gives only the mean and the variance of `points`,
/// and a note says so.
Solution solve_matches(const Rules& rules, const ThrowOdds& odds, const StopFlag& stop);

}  // namespace croupier::dice
