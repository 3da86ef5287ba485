#pragma once

#include "engine/game/game.hpp"

namespace croupier::monopoly {

Family family();

}  // namespace croupier::monopoly
