#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "kernels/cards/patterns.hpp"

namespace croupier::cards {

inline constexpr std::uint32_t kMaxHand = 7;

/// The cards, and what makes a pattern of them. Cards are numbered by rank, then suit, then deck.
struct Shoe {
  std::uint32_t ranks = 8;
  std::uint32_t suits = 4;
  std::uint32_t decks = 1;
  std::uint32_t hand = 4;
  bool ace_low = true;

  [[nodiscard]] std::uint32_t copies_of_rank() const { return suits * decks; }
  [[nodiscard]] std::uint32_t size() const { return ranks * copies_of_rank(); }
  [[nodiscard]] std::uint32_t rank_of(std::uint32_t card) const { return card / copies_of_rank(); }

  [[nodiscard]] std::uint32_t suit_of(std::uint32_t card) const {
    return card % copies_of_rank() / decks;
  }

  /// The cards in a straight or a flush. Over half a hand, so at most one suit makes a flush.
  [[nodiscard]] std::uint32_t run_length() const { return std::min(hand, 5U); }

  [[nodiscard]] bool has_straight(RankSet present) const;

  /// The patterns of a flush whose cards have these ranks.
  [[nodiscard]] Patterns flush_patterns(RankSet suited) const;

  [[nodiscard]] Patterns rank_patterns(const RankCounts& counts) const {
    return counts.repeats() | pattern_if(has_straight(counts.present()), kStraight);
  }

  [[nodiscard]] Patterns patterns_of(std::span<const std::uint32_t> cards) const;
};

/// Deal a hand from a full shoe and pay it, `hands` times over.
class Rules {
 public:
  /// Every amount times `scale(pay)` times `hands` must fit in 64 bits.
  Rules(Shoe shoe, PayTable pay, std::uint32_t hands);

  /// Gains are counted in units of 1 / scale, so that fractional amounts are exact.
  static Integer scale(const PayTable& pay);

  [[nodiscard]] const Shoe& shoe() const { return shoe_; }
  [[nodiscard]] const PayTable& pay() const { return pay_; }
  [[nodiscard]] std::uint32_t hands() const { return hands_; }
  [[nodiscard]] std::int64_t gain_in_units(Patterns patterns) const { return gains_[patterns]; }

  std::int64_t play(auto& chance) const {
    std::array<std::uint32_t, kMaxHand> room{};
    const std::span<std::uint32_t> cards(room.data(), std::min(shoe_.hand, kMaxHand));
    std::int64_t gain = 0;
    for (std::uint32_t dealt = 0; dealt < hands_; ++dealt) {
      chance.deal(shoe_.size(), cards);
      chance.tell([&] { return describe(cards); });
      gain += gains_[shoe_.patterns_of(cards)];
    }
    return gain;
  }

 private:
  [[nodiscard]] std::string describe(std::span<const std::uint32_t> cards) const;

  Shoe shoe_;
  PayTable pay_;
  std::uint32_t hands_;
  std::vector<std::int64_t> gains_;  // for each set of patterns
};

}  // namespace croupier::cards
