#pragma once

// Seeded property tests. Inside a property, `pick` makes a choice and RC_ASSERT holds it to
// account.

#include <rapidcheck.h>

#include <functional>
#include <sstream>

#include "tests/catch.hpp"

namespace croupier::checks {

/// From `least` to `most`, both included. A failure shrinks it towards `least`.
inline int pick(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

/// From `fewest` to `most_items` picks.
inline std::vector<int> pick_list(int fewest, int most_items, int least, int most) {
  std::vector<int> items(pick(fewest, most_items));
  for (int& item : items) item = pick(least, most);
  return items;
}

/// Tries the same `cases` on every run, whatever RC_PARAMS says.
inline void check_property(int cases, const std::function<void()>& property) {
  const auto result =
      rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata{},
                                rc::detail::TestParams{.seed = 1, .maxSuccess = cases});
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  INFO(report.str());
  CHECK(result.is<rc::detail::SuccessResult>());
}

}  // namespace croupier::checks
