#pragma once

#include <vector>

#include "engine/game/solution.hpp"
#include "kernels/monopoly/board.hpp"

namespace croupier::monopoly {

/// Ranks the colour groups, at each number of houses, by the turns of one opponent that repay their
/// land and houses. `landings` are those on each square in a turn. The board has some deed.
Solution rank_by_payback(const Board& board, const std::vector<Rational>& landings);

}  // namespace croupier::monopoly
