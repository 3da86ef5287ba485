#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "engine/core/rational.hpp"

namespace croupier {

/// The probability of each value that can occur.
using Distribution = std::map<Rational, Rational>;

/// What is known exactly of one quantity, in its true values rather than in tallied units.
struct ExactValue {
  std::vector<Rational> mean;        ///< one for each entry
  std::vector<Rational> variance{};  ///< of one trial; empty if unknown
  Distribution distribution{};       ///< of a scalar; empty if unknown

  static ExactValue of(Distribution distribution);

  bool operator==(const ExactValue&) const = default;
};

/// The sum of `copies` independent copies of a scalar. Its distribution is left out if it would
/// take more than a moment to find.
ExactValue sum_of_copies(const ExactValue& one, std::uint64_t copies);

}  // namespace croupier
