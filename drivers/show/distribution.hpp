#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/job/result.hpp"

namespace croupier {

/// One value of a scalar, or several neighbours, with its share of the trials and its odds.
struct Bin {
  std::string label;  ///< "5082", or "10 to 19"
  std::optional<double> simulated;
  std::optional<Rational> exact;
};

/// The simulated and the exact distribution of a run's quantity side by side, in at most
/// `most_bins`. None if it has neither.
std::vector<Bin> bin_distribution(const Run& run, std::size_t quantity, std::size_t most_bins);

}  // namespace croupier
