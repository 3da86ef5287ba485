#pragma once

#include <fmt/format.h>

#include <cstdint>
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

  std::int64_t play(auto& chance) const {
    auto draws = chance.rolls(static_cast<std::uint32_t>(values.size()), offers() + 1);
    for (std::size_t offer = 0; offer < offers(); ++offer) {
      const std::int64_t value = values[draws.next()];
      const bool kept = value >= thresholds[offer];
      chance.tell([&] {
        return fmt::format("Offer {} is {}, against a threshold of {}: {}.", offer + 1, value,
                           thresholds[offer], kept ? "kept" : "refused");
      });
      if (kept) return gain_in_units(value, offer);
    }
    const std::int64_t value = values[draws.next()];
    chance.tell([&] { return fmt::format("The last draw is {}, and must be taken.", value); });
    return gain_in_units(value, offers());
  }
};

}  // namespace croupier::draws
