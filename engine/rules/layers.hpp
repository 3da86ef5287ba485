#pragma once

#include <vector>

#include "engine/game/game.hpp"
#include "engine/rules/assignments.hpp"

namespace croupier {

/// The table of rules that results from making each assignment, in order, on top of `base`.
/// A change to a part of a rule applies to the value in force, even the family's default.
Field apply_assignments(const Family& family, Field base, std::vector<Assignment> assignments);

}  // namespace croupier
