#pragma once

#include <string>

#include "engine/rules/reader.hpp"
#include "kernels/matches/rules.hpp"

namespace croupier::matches {

/// In the order of Style.
std::vector<std::string> style_names();
std::string blame_name(Blame blame);

Setting read_setting(RuleReader& reader);

}  // namespace croupier::matches
