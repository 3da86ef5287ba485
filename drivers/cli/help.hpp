#pragma once

#include "drivers/cli/grammar.hpp"

namespace croupier {

std::string program_help(const Invocation& call);
std::string command_help(const Invocation& call, const CommandSpec& command);

}  // namespace croupier
