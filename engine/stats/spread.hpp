#pragma once

#include <cstdint>

#include "engine/exact/exact_value.hpp"

namespace croupier {

/// How one sample spreads about its mean, when that is known exactly.
struct Spread {
  double variance = 0;
  double reach = 0;  ///< the farthest that a sample can fall from the mean
  double skewness = 0;

  /// `value` has a distribution.
  static Spread of(const ExactValue& value);

  /// Of a sample that is 1 with this probability, and otherwise 0.
  static Spread of_indicator(const Rational& probability);

  /// A distance by which the mean of so many samples misses with probability at most `alpha`. By
  /// Bernstein's inequality, so it holds for any number of samples and any skewness.
  [[nodiscard]] double critical_distance(std::uint64_t samples, double alpha) const;
};

}  // namespace croupier
