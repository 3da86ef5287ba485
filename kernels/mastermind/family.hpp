#pragma once

#include "engine/game/game.hpp"

namespace croupier::mastermind {

Family family();

}  // namespace croupier::mastermind
