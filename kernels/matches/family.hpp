#pragma once

#include "engine/game/game.hpp"

namespace croupier::matches {

Family family();

}  // namespace croupier::matches
