#include "kernels/matches/rules.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace croupier::matches {

Rules::Rules(Setting setting)
    : setting_(std::move(setting)), heaps_(setting_.moves, setting_.heap) {
  const std::vector<std::uint32_t>& take = setting_.moves.take;
  for (std::uint32_t heap = 0; heap <= setting_.heap; ++heap) {
    const auto too_large = std::ranges::upper_bound(take, heap);
    const auto ending = std::partition_point(take.begin(), too_large, [&](std::uint32_t taken) {
      return !setting_.moves.is_stuck(heap - taken);
    });
    legal_.push_back(static_cast<Move>(too_large - take.begin()));
    // In a misère game, the move that ends it loses.
    const bool wins = ending != too_large && !setting_.moves.misere;
    ending_move_.push_back(wins ? static_cast<Move>(ending - take.begin()) : kNoMove);
  }
}

std::string Rules::describe_move(std::uint32_t game, Position from, Position to,
                                 const Memory& memory) const {
  const bool resigned = style_to_move(from) == Style::kLearner && !options(from, memory).from_list;
  return fmt::format("Game {}: the {} takes {} of {}{}.", game + 1,
                     from.computer_moves ? "computer" : "opponent", from.heap - to.heap, from.heap,
                     resigned ? ", at random: its list is empty" : "");
}

std::string Rules::describe_end(std::uint32_t game, Position end, const Memory& memory) const {
  if (computer_has_won(end)) return fmt::format("Game {}: the computer wins.", game + 1);
  const std::uint32_t heap = lesson(end);
  if (heap == Position::kNobody) return fmt::format("Game {}: the computer loses.", game + 1);
  return fmt::format("Game {}: the computer loses, and strikes {} from its list at {}.", game + 1,
                     taken_by(memory[heap]), heap);
}

}  // namespace croupier::matches
