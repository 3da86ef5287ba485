#include "engine/game/outcome.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace croupier {

OutcomeTallies::OutcomeTallies(const std::vector<Quantity>& quantities) {
  parts_.reserve(quantities.size());
  for (const auto& quantity : quantities) {
    parts_.push_back({{}, {}, VectorAccumulator(quantity.size())});
  }
}

Tallies OutcomeTallies::take() {
  Tallies tallies;
  for (auto& part : parts_) {
    Tally& tally = tallies.emplace_back(part.integers.take());
    if (tally.samples == 0) tally = part.vectors.take();
    if (tally.samples == 0) tally = part.reals.take();
  }
  return tallies;
}

OutcomeOdds::OutcomeOdds(std::vector<Quantity> quantities) : quantities_(std::move(quantities)) {
  for (const auto& quantity : quantities_) entries_.emplace_back(quantity.size());
}

std::map<std::string, ExactValue> OutcomeOdds::values() const {
  std::map<std::string, ExactValue> values;
  for (std::size_t index = 0; index < quantities_.size(); ++index) {
    const Quantity& quantity = quantities_[index];
    ExactValue& value = values[quantity.name];
    for (const Entry& entry : entries_[index]) {
      Distribution distribution;
      for (const auto& [x, odds] : entry.integers) distribution[x * quantity.unit] = odds.value();
      for (const auto& [x, odds] : entry.reals) distribution[x * quantity.unit] = odds.value();
      ExactValue one = ExactValue::of(std::move(distribution));
      value.mean.push_back(one.mean.front());
      value.variance.push_back(one.variance.front());
      if (!quantity.is_vector()) value.distribution = std::move(one.distribution);
    }
  }
  return values;
}

void OutcomeOdds::refuse_so_many_values() {
  throw OutOfReach(
      fmt::format("the rules are too large to enumerate: the limit is {} outcomes", kMaxValues));
}

std::string describe_part(const Quantity& quantity, std::span<const std::int64_t> units) {
  std::vector<std::string> values;
  values.reserve(units.size());
  for (const std::int64_t value : units) values.push_back(to_string(value * quantity.unit));
  return fmt::format("{} = {}", quantity.name, fmt::join(values, " "));
}

std::string describe_part(const Quantity& quantity, double value) {
  return fmt::format("{} = {}", quantity.name, value * to_double(quantity.unit));
}

}  // namespace croupier
