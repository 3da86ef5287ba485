#pragma once

#include "engine/game/game.hpp"

namespace croupier {

const Catalogue& built_in_games();

}  // namespace croupier
