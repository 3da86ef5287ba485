#pragma once

#include "engine/game/game.hpp"

namespace croupier::dice {

Family family();

}  // namespace croupier::dice
