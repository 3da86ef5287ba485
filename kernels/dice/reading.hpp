#pragma once

#include <optional>

#include "engine/rules/reader.hpp"
#include "kernels/dice/rules.hpp"

namespace croupier::dice {

/// The rules, and what a search for a better reply must know of them.
struct Setting {
  Rules rules;
  std::vector<std::size_t> opponents;  ///< the dice that the opponent picks from, left to itself
  std::vector<Die> typed;              ///< the dice with the faces that the user gave them
};

Setting read_setting(RuleReader& reader);

std::vector<std::string> names_of(const std::vector<Die>& dice);

/// The table that the rule `reply` takes: the name of each opponent's die, to the player's.
Json replies_json(const std::vector<Die>& dice, const std::vector<Matchup>& matchups);

}  // namespace croupier::dice
