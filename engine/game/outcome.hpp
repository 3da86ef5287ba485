#pragma once

#include <concepts>
#include <map>
#include <ranges>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "engine/exact/enumerator.hpp"
#include "engine/exact/exact_value.hpp"
#include "engine/tally/accumulators.hpp"

// The outcome of a trial has one part for each quantity: an integer or a bool (in the quantity's
// units), a double, or a range of std::int64_t for a vector. Several parts make a tuple or a pair.

namespace croupier {

template <class Outcome>
concept OutcomePart = std::is_arithmetic_v<Outcome> || std::ranges::range<Outcome>;

/// Calls `visit(index, part)` for each part of an outcome.
template <class Outcome, class Visit>
void for_each_part(const Outcome& outcome, Visit visit) {
  if constexpr (OutcomePart<Outcome>) {
    visit(std::size_t{0}, outcome);
  } else {
    std::size_t index = 0;
    std::apply([&](const auto&... parts) { (visit(index++, parts), ...); }, outcome);
  }
}

/// Tallies outcomes, whatever their parts.
class OutcomeTallies {
 public:
  explicit OutcomeTallies(const std::vector<Quantity>& quantities);

  template <class Outcome>
  [[gnu::always_inline]] void add(const Outcome& outcome) {
    for_each_part(outcome, [this]<class Part>(std::size_t index, const Part& part) {
      if constexpr (std::integral<Part>) {
        parts_[index].integers.add(static_cast<std::int64_t>(part));
      } else if constexpr (std::floating_point<Part>) {
        parts_[index].reals.add(part);
      } else {
        parts_[index].vectors.add(part);
      }
    });
  }

  Tallies take();

 private:
  /// Only the one that suits the part's type is ever used.
  struct Accumulators {
    IntegerAccumulator integers;
    RealAccumulator reals;
    VectorAccumulator vectors;
  };

  std::vector<Accumulators> parts_;
};

/// Gathers the outcomes of enumerated paths into exact values.
class OutcomeOdds {
 public:
  /// More distinct values than this, in one entry, are out of reach.
  static constexpr std::size_t kMaxValues = kMaxHistogramValues;

  explicit OutcomeOdds(std::vector<Quantity> quantities);

  template <class Outcome>
  void add(const Outcome& outcome, const Odds& odds) {
    for_each_part(outcome, [&]<class Part>(std::size_t index, const Part& part) {
      if constexpr (std::integral<Part>) {
        add_to(entries_[index][0].integers, static_cast<std::int64_t>(part), odds);
      } else if constexpr (std::floating_point<Part>) {
        add_to(entries_[index][0].reals, RealAccumulator::checked(part), odds);
      } else {
        std::size_t entry = 0;
        for (const std::int64_t value : part) {
          add_to(entries_[index].at(entry++).integers, value, odds);
        }
      }
    });
  }

  [[nodiscard]] std::map<std::string, ExactValue> values() const;

 private:
  struct Entry {
    std::map<std::int64_t, Probability> integers;
    std::map<double, Probability> reals;
  };

  template <class Value>
  static void add_to(std::map<Value, Probability>& values, Value value, const Odds& odds) {
    values[value].add(odds);
    if (values.size() > kMaxValues) refuse_so_many_values();
  }

  [[noreturn]] static void refuse_so_many_values();

  std::vector<Quantity> quantities_;
  std::vector<std::vector<Entry>> entries_;
};

std::string describe_part(const Quantity& quantity, std::span<const std::int64_t> units);
std::string describe_part(const Quantity& quantity, double value);

/// "points = 8, win = 1", to end a replay with.
template <class Outcome>
std::string describe_outcome(const std::vector<Quantity>& quantities, const Outcome& outcome) {
  std::string text;
  for_each_part(outcome, [&]<class Part>(std::size_t index, const Part& part) {
    if (index > 0) text += ", ";
    if constexpr (std::integral<Part>) {
      text += describe_part(quantities.at(index), std::array{static_cast<std::int64_t>(part)});
    } else {
      text += describe_part(quantities.at(index), part);
    }
  });
  return text;
}

}  // namespace croupier
