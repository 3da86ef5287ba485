#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

#include "engine/core/rational.hpp"

namespace croupier::draws {

/// Draw a value, then keep it or draw again. After the last offer, the next draw is the gain.
struct Rules {
  std::vector<std::int64_t> values;      ///< equally likely, in rising order
  std::vector<std::int64_t> thresholds;  ///< for each offer, the lowest value that is kept

  // Gains are counted in units of 1 / scale, so that a fractional cost is exact.
  std::int64_t scale = 1;
  std::int64_t cost_in_units = 0;

  [[nodiscard]] std::size_t offers() const { return thresholds.size(); }
  [[nodiscard]] Rational cost() const { return fraction(cost_in_units, scale); }

  [[nodiscard]] std::int64_t gain_in_units(std::int64_t value, std::size_t refusals) const {
    return value * scale - static_cast<std::int64_t>(refusals) * cost_in_units;
  }

  /// The thresholds that differ in effect, rising: each value, and one above them all if a negative
  /// cost can make it pay to refuse everything.
  [[nodiscard]] std::vector<std::int64_t> distinct_thresholds() const {
    std::vector<std::int64_t> distinct;
    std::ranges::unique_copy(values, std::back_inserter(distinct));
    if (cost_in_units < 0) distinct.push_back(values.back() + 1);
    return distinct;
  }

  /// The draws of one game, as places among the values.
  auto start(auto& chance) const {
    return chance.rolls(static_cast<std::uint32_t>(values.size()), offers() + 1);
  }

  std::int64_t play(auto& chance) const {
    auto draws = start(chance);
    for (std::size_t offer = 0; offer < offers(); ++offer) {
      const std::int64_t value = values[draws.next()];
      const bool kept = value >= thresholds[offer];
      chance.tell([&] {
        return fmt::format("Offer {} is {}, against a threshold of {}: {}.", offer + 1, value,
                           thresholds[offer], kept ? "kept" : "refused");
      });
      if (kept) return gain_in_units(value, offer);
    }
    return take_last(chance, draws);
  }

  std::int64_t take_last(auto& chance, auto& draws) const {
    const std::int64_t value = values[draws.next()];
    chance.tell([&] { return fmt::format("The last draw is {}, and must be taken.", value); });
    return gain_in_units(value, offers());
  }
};

}  // namespace croupier::draws
