#pragma once

#include <optional>

#include "engine/exact/exact_value.hpp"
#include "kernels/draws/rules.hpp"

namespace croupier::draws {

/// The gain under the rules' own thresholds.
ExactValue exact_gain(const Rules& rules);

/// What to do at one offer.
struct BestOffer {
  std::int64_t threshold;  ///< the lowest value worth keeping; a tie keeps
  Rational refusal_worth;  ///< the expected gain of refusing and playing on at best, less its cost
};

/// By backward induction. Only the number of the rules' thresholds matters.
std::vector<BestOffer> best_offers(const Rules& rules);

struct RankedList {
  std::vector<std::int64_t> thresholds;
  Rational gain;
};

inline constexpr std::size_t kMaxRankedLists = 100'000;

/// Every list of thresholds taken from the values, best first; ties go to the lower list.
/// Nothing if there are more than kMaxRankedLists.
std::optional<std::vector<RankedList>> rank_threshold_lists(const Rules& rules);

}  // namespace croupier::draws
