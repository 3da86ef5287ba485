#pragma once

#include "engine/game/game.hpp"

namespace croupier::draws {

Family family();

}  // namespace croupier::draws
