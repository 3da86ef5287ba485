#pragma once

#include <vector>

#include "engine/core/rational.hpp"
#include "kernels/dice/rules.hpp"

namespace croupier::dice {

/// Who beats whom, in one throw.
class ThrowOdds {
 public:
  /// Throws OutOfReach, within a second, if the dice have too many sums.
  ThrowOdds(const std::vector<Die>& dice, std::uint32_t roll);

  /// The probability that `die` shows more than `other`.
  [[nodiscard]] const Rational& beats(std::size_t die, std::size_t other) const {
    return beats_[die][other];
  }

  /// The other die that scores most often against `theirs`; the first of several.
  [[nodiscard]] std::size_t best_reply(std::size_t theirs) const;
  [[nodiscard]] std::vector<Matchup> best_matchups(const std::vector<std::size_t>& opponents) const;

 private:
  std::vector<std::vector<Rational>> beats_;
};

}  // namespace croupier::dice
