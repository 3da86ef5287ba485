#include "engine/stats/spread.hpp"

#include <algorithm>
#include <cmath>

namespace croupier {

Spread Spread::of(const ExactValue& value) {
  Spread spread;
  double third_moment = 0;
  for (const auto& [outcome, odds] : value.distribution) {
    const double deviation = to_double(outcome - value.mean.front());
    spread.reach = std::max(spread.reach, std::abs(deviation));
    spread.variance += odds.get_d() * deviation * deviation;
    third_moment += odds.get_d() * deviation * deviation * deviation;
  }
  if (spread.variance > 0) {
    spread.skewness = third_moment / spread.variance / std::sqrt(spread.variance);
  }
  return spread;
}

Spread Spread::of_indicator(const Rational& probability) {
  return of(ExactValue::of({{0, 1 - probability}, {1, probability}}));
}

double Spread::critical_distance(std::uint64_t samples, double alpha) const {
  // The positive root of n d^2 = log(2 / alpha) (2 variance + 2 reach d / 3).
  const double per_sample = std::log(2 / alpha) / static_cast<double>(samples);
  const double skew_term = per_sample * reach / 3;
  return skew_term + std::sqrt(skew_term * skew_term + 2 * per_sample * variance);
}

}  // namespace croupier
