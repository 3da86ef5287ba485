#include "drivers/show/distribution.hpp"

#include <fmt/format.h>

#include "drivers/show/figures.hpp"

namespace croupier {
namespace {

struct Mass {
  std::uint64_t count = 0;
  Rational odds;
};

std::string value_text(const Rational& value) {
  return value.get_den() <= 1000 ? fraction_text(value) : fmt::format("{:.6g}", to_double(value));
}

}  // namespace

std::vector<Bin> bin_distribution(const Run& run, std::size_t quantity, std::size_t most_bins) {
  const Tallies tallies = run.simulation ? run.simulation->tallies() : Tallies{};
  const Tally* tally =
      !tallies.empty() && tallies[quantity].histogram ? &tallies[quantity] : nullptr;
  const ExactValue* exact = run.reported_value(run.quantities[quantity]);
  if (exact != nullptr && exact->distribution.empty()) exact = nullptr;

  std::map<Rational, Mass> masses;
  for (const auto& [units, count] : tally != nullptr ? *tally->histogram : Histogram{}) {
    masses[units * run.quantities[quantity].unit].count += count;
  }
  for (const auto& [value, odds] : exact != nullptr ? exact->distribution : Distribution{}) {
    masses[value].odds = odds;
  }

  // Too many values are cut into spans of one width, so that the bars keep the shape.
  const bool is_cut = masses.size() > most_bins;
  const auto span_of = [&](const Rational& value) {
    const Rational& lowest = masses.begin()->first;
    const Integer span((value - lowest) * most_bins / (masses.rbegin()->first - lowest));
    return std::min<std::size_t>(span.get_ui(), most_bins - 1);
  };
  std::vector<Bin> bins;
  for (auto first = masses.begin(); first != masses.end();) {
    Mass mass = first->second;
    auto last = first;
    auto next = std::next(first);
    for (; is_cut && next != masses.end() && span_of(next->first) == span_of(first->first);
         last = next++) {
      mass.count += next->second.count;
      mass.odds += next->second.odds;
    }
    Bin& bin = bins.emplace_back();
    bin.label = value_text(first->first) + (last == first ? "" : " to " + value_text(last->first));
    if (tally != nullptr) bin.simulated = to_double(fraction(mass.count, tally->samples));
    if (exact != nullptr) bin.exact = mass.odds;
    first = next;
  }
  return bins;
}

}  // namespace croupier
