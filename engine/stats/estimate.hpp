#pragma once

#include <vector>

#include "engine/tally/tally.hpp"

namespace croupier {

/// What a tally says of one entry of a quantity. With a single sample, the errors are infinite.
struct Estimate {
  double mean = 0;
  double standard_error = 0;
  double low = 0;  ///< of the 95% interval
  double high = 0;
  double skewness = 0;  ///< of one sample

  /// Whether there are samples enough, for their skewness, for the mean to be close to normal.
  /// Until then the interval is not to be trusted. False while all samples are equal.
  bool nearly_normal = false;
};

/// One estimate for each entry; none if the tally is empty.
std::vector<Estimate> estimate(const Quantity& quantity, const Tally& tally);

/// How many samples of this skewness make a mean that is close to normal.
double samples_for_normality(double skewness);

/// The value that a standard normal, or Student's t, exceeds with probability `tail`.
double normal_quantile(double tail);
double student_quantile(double tail, double degrees_of_freedom);

}  // namespace croupier
