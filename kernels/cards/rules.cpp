#include "kernels/cards/rules.hpp"

#include <fmt/format.h>

namespace croupier::cards {
namespace {

/// A shoe no larger than the usual pack has its top ranks and its suits.
std::string card_name(const Shoe& shoe, std::uint32_t card) {
  constexpr std::array kRanks{"2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"};
  constexpr std::array kSuits{"♠", "♥", "♦", "♣"};
  if (shoe.ranks > kRanks.size() || shoe.suits > kSuits.size()) {
    return fmt::format("(rank {}, suit {})", shoe.rank_of(card) + 1, shoe.suit_of(card) + 1);
  }
  return fmt::format("{}{}", kRanks[kRanks.size() - shoe.ranks + shoe.rank_of(card)],
                     kSuits[shoe.suit_of(card)]);
}

}  // namespace

bool Shoe::has_straight(RankSet present) const {
  if (ranks < run_length()) return false;
  RankSet starts = present;
  for (std::uint32_t i = 1; i < run_length(); ++i) starts &= present >> i;
  const RankSet lowest = RankSet{1} << (ranks - 1) | ((RankSet{1} << (run_length() - 1)) - 1);
  return starts != 0 || (ace_low && (present & lowest) == lowest);
}

Patterns Shoe::flush_patterns(RankSet suited) const {
  if (!has_straight(suited)) return pattern_if(true, kFlush);
  const bool royal = suited >> (ranks - run_length()) == (RankSet{1} << run_length()) - 1;
  return pattern_if(true, kFlush) | pattern_if(true, kStraightFlush) |
         pattern_if(royal, kRoyalFlush);
}

Patterns Shoe::patterns_of(std::span<const std::uint32_t> cards) const {
  std::array<std::uint32_t, kMaxHand> rank{};
  std::array<std::uint32_t, kMaxHand> suit{};
  RankCounts counts;
  for (std::size_t i = 0; i < cards.size(); ++i) {
    rank[i] = rank_of(cards[i]);
    suit[i] = suit_of(cards[i]);
    counts.add(rank[i]);
  }
  for (std::size_t first = 0; first + run_length() <= cards.size(); ++first) {
    RankSet suited = 0;
    std::uint32_t length = 0;
    for (std::size_t i = first; i < cards.size(); ++i) {
      suited |= RankSet{suit[i] == suit[first]} << rank[i];
      length += static_cast<std::uint32_t>(suit[i] == suit[first]);
    }
    if (length >= run_length()) return rank_patterns(counts) | flush_patterns(suited);
  }
  return rank_patterns(counts);
}

Rules::Rules(Shoe shoe, PayTable pay, std::uint32_t hands)
    : shoe_(shoe), pay_(std::move(pay)), hands_(hands) {
  const Integer units = scale(pay_);
  gains_.reserve(kPatternSets);
  for (Patterns patterns = 0; patterns < kPatternSets; ++patterns) {
    gains_.push_back(Integer(pay_.gain(patterns) * units).get_si());
  }
}

Integer Rules::scale(const PayTable& pay) {
  Integer scale = 1;
  for (const auto& amount : pay.rows) {
    if (amount) scale = lcm(scale, amount->get_den());
  }
  return scale;
}

std::string Rules::describe(std::span<const std::uint32_t> cards) const {
  std::string text = "Dealt";
  for (const std::uint32_t card : cards) text += " " + card_name(shoe_, card);
  const Row row = pay_.paying_row(shoe_.patterns_of(cards));
  std::string name(kRowNames[row]);
  std::ranges::replace(name, '_', ' ');
  return fmt::format("{}: {}, which pays {}.", text, name, to_string(*pay_.rows[row]));
}

}  // namespace croupier::cards
