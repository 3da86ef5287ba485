#pragma once

#include "engine/game/game.hpp"

namespace croupier::cards {

Family family();

}  // namespace croupier::cards
