#pragma once

#include "engine/rules/reader.hpp"
#include "kernels/draws/rules.hpp"

namespace croupier::draws {

Rules read_rules(RuleReader& reader);

}  // namespace croupier::draws
