#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/core/rational.hpp"

namespace croupier::cards {

/// The rows of a pay table, in poker's order.
enum Row : std::uint8_t {
  kNothing,
  kPair,
  kTwoPair,
  kThreeOfAKind,
  kStraight,
  kFlush,
  kFullHouse,
  kFourOfAKind,
  kStraightFlush,
  kRoyalFlush,
};

inline constexpr std::array<std::string_view, 10> kRowNames{
    "nothing", "pair",       "two_pair",       "three_of_a_kind", "straight",
    "flush",   "full_house", "four_of_a_kind", "straight_flush",  "royal_flush"};

/// All the patterns that a hand holds, a bit for each row. Three of a kind holds a pair too.
using Patterns = std::uint32_t;

inline constexpr Patterns kPatternSets = 1 << kRowNames.size();

constexpr Patterns pattern_if(bool held, Row row) { return Patterns{held} << row; }
constexpr bool holds(Patterns patterns, Row row) { return (patterns >> row & 1) != 0; }

/// A bit for each rank.
using RankSet = std::uint64_t;

inline constexpr std::uint32_t kMaxRanks = 64;

/// The ranks of a hand, by how often they occur.
class RankCounts {
 public:
  void add(std::uint32_t rank) {
    const RankSet bit = RankSet{1} << rank;
    four_ |= three_ & bit;
    three_ |= two_ & bit;
    two_ |= one_ & bit;
    one_ |= bit;
  }

  [[nodiscard]] RankSet present() const { return one_; }

  [[nodiscard]] Patterns repeats() const {
    const bool two_ranks_repeat = (two_ & (two_ - 1)) != 0;
    return pattern_if(two_ != 0, kPair) | pattern_if(two_ranks_repeat, kTwoPair) |
           pattern_if(three_ != 0, kThreeOfAKind) | pattern_if(four_ != 0, kFourOfAKind) |
           pattern_if(three_ != 0 && two_ranks_repeat, kFullHouse);
  }

 private:
  RankSet one_ = 0;
  RankSet two_ = 0;
  RankSet three_ = 0;
  RankSet four_ = 0;
};

/// The net gain of each listed row. `kNothing` is always listed.
struct PayTable {
  std::array<std::optional<Rational>, kRowNames.size()> rows;

  /// The best-paid listed row among `patterns`, the higher on a tie; or else `kNothing`.
  [[nodiscard]] Row paying_row(Patterns patterns) const {
    Row best = kNothing;
    for (std::size_t index = kPair; index < rows.size(); ++index) {
      const auto row = static_cast<Row>(index);
      if (!rows[row] || !holds(patterns, row)) continue;
      if (best == kNothing || *rows[row] >= *rows[best]) best = row;
    }
    return best;
  }

  [[nodiscard]] const Rational& gain(Patterns patterns) const {
    return *rows[paying_row(patterns)];
  }

  [[nodiscard]] bool needs_suits_or_order() const {
    return rows[kStraight] || rows[kFlush] || rows[kStraightFlush] || rows[kRoyalFlush];
  }
};

}  // namespace croupier::cards
