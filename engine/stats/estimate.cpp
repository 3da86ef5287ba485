#include "engine/stats/estimate.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>

namespace croupier {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Estimate estimate_entry(const Moments& x, const Tally& tally, const Rational& unit,
                        double half_width_in_errors) {
  // The residuals x - mean * weight are summed in fractions, so nothing cancels.
  const Rational r = x.sum / tally.weight;
  const Rational squares = x.squares - 2 * r * x.weighted + r * r * tally.weight_squares;
  const Rational cubes = x.cubes - 3 * r * x.weighted_squares + 3 * r * r * x.twice_weighted -
                         r * r * r * tally.weight_cubes;
  const double mean = to_double(r * unit);
  if (tally.samples < 2) return {mean, kInfinity, -kInfinity, kInfinity};
  if (squares <= 0) return {mean, 0, mean, mean};

  const auto samples = static_cast<double>(tally.samples);
  const Rational variance = squares * unit * unit / (tally.weight * tally.weight);
  const double error = std::sqrt(to_double(variance) * samples / (samples - 1));
  const double skewness = to_double(cubes / squares) * std::sqrt(samples / to_double(squares));
  return {.mean = mean,
          .standard_error = error,
          .low = mean - half_width_in_errors * error,
          .high = mean + half_width_in_errors * error,
          .skewness = skewness,
          .nearly_normal = samples >= samples_for_normality(skewness)};
}

}  // namespace

std::vector<Estimate> estimate(const Quantity& quantity, const Tally& tally) {
  std::vector<Estimate> estimates;
  if (tally.samples == 0 || tally.weight == 0) return estimates;
  const double half_width =
      student_quantile(0.025, static_cast<double>(std::max<std::uint64_t>(tally.samples - 1, 1)));
  estimates.reserve(tally.entries.size());
  for (const auto& entry : tally.entries) {
    estimates.push_back(estimate_entry(entry, tally, quantity.unit, half_width));
  }
  return estimates;
}

// By the Edgeworth expansion, a 95% interval then falls short by about a quarter of a point.
double samples_for_normality(double skewness) { return 100 * std::max(1.0, skewness * skewness); }

double normal_quantile(double tail) {
  return quantile(complement(boost::math::normal_distribution<>(), tail));
}

double student_quantile(double tail, double degrees_of_freedom) {
  return quantile(complement(boost::math::students_t_distribution<>(degrees_of_freedom), tail));
}

}  // namespace croupier
