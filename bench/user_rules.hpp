#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/game/game.hpp"

namespace croupier::bench {

struct NamedGame {
  std::string name;
  std::string baseline;  ///< the preset whose baseline loop plays the same game, if one does
  std::shared_ptr<Game> game;
};

/// Games as a user of the library would write them: plain rules, with no kernel.
std::vector<NamedGame> user_games();

}  // namespace croupier::bench
