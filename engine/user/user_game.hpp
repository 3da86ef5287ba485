#pragma once

#include <memory>
#include <vector>

#include "engine/game/game.hpp"

namespace croupier {

class Rulebook;

/// A whole Game from a user's rules. If they have choices, this reads one more rule, `policy`.
std::unique_ptr<Game> make_user_game(std::unique_ptr<Rulebook> rulebook,
                                     std::vector<Quantity> quantities, Objective objective,
                                     RuleReader& reader);

/// A family with one preset.
Family make_family(const std::string& name, std::string summary,
                   std::unique_ptr<Game> (*make)(RuleReader&));

}  // namespace croupier
