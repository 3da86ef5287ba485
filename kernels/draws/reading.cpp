#include "kernels/draws/reading.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/draws/solver.hpp"

namespace croupier::draws {
namespace {

constexpr std::size_t kMaxValues = 1000;
constexpr std::int64_t kMaxOffers = 100;
constexpr std::int64_t kMaxMagnitude = 1'000'000'000;
constexpr std::int64_t kMaxCostDenominator = 1'000'000;

std::vector<std::int64_t> read_values(RuleReader& reader) {
  std::vector<std::int64_t> values;
  for (const Field& item :
       reader.field("values", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}).list(1, kMaxValues)) {
    values.push_back(item.integer(-kMaxMagnitude, kMaxMagnitude));
  }
  std::ranges::sort(values);
  reader.keep({"values", values, "equally likely integers; they may repeat or be negative"});
  return values;
}

}  // namespace

Rules read_rules(RuleReader& reader) {
  Rules rules{.values = read_values(reader), .thresholds = {}};

  const Field given = reader.field("thresholds", "optimal");
  const bool optimal = given.kind == Field::Kind::kText && !parse_rational(given.spelling) &&
                       given.choice({"optimal"}) == 0;
  if (!optimal) {
    for (const Field& item : given.list(0, kMaxOffers)) {
      rules.thresholds.push_back(item.integer(-kMaxMagnitude, kMaxMagnitude + 1));
    }
  }
  if (!optimal && !given.is_list() && !reader.find("offers")) {
    reader.warn("thresholds is a lone number, so there is one offer; put each list in brackets");
  }
  const auto listed = static_cast<std::int64_t>(rules.offers());
  const std::int64_t offers =
      reader.integer("offers", optimal ? 4 : listed, 0, kMaxOffers, "draws that may be refused");
  if (!optimal && offers != listed) {
    given.fail(
        fmt::format("{} thresholds for {} offers; give one for each offer, or set offers = {}",
                    listed, offers, listed));
  }
  rules.thresholds.resize(offers);

  const Rational cost = reader.amount("cost", 0, "taken from the gain for each refusal");
  if (abs(cost) > kMaxMagnitude || cost.get_den() > kMaxCostDenominator) {
    reader.fail("cost", "the limit is 10^9, with a denominator of at most 10^6");
  }
  rules.scale = cost.get_den().get_si();
  rules.cost_in_units = cost.get_num().get_si();

  if (optimal) use_best_thresholds(rules);
  reader.keep({"thresholds", optimal ? Json("optimal") : Json(rules.thresholds),
               "\"optimal\", or for each offer the lowest value to keep", rules.thresholds});
  return rules;
}

}  // namespace croupier::draws
