#pragma once

#include "engine/game/game.hpp"

namespace croupier {

/// The whole program, for these games: pass on what `main` was given, and return what this does.
int run_command_line(int argc, char** argv, const Catalogue& catalogue);

}  // namespace croupier
