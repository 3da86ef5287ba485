#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include "engine/core/environment.hpp"
#include "engine/game/conversation.hpp"

namespace croupier {

/// `text` in colour if standard output is a terminal, and NO_COLOR is not set.
inline std::string painted(std::string_view text, Colour colour) {
  static const bool has_colour = isatty(STDOUT_FILENO) != 0 &&
                                 environment_text("NO_COLOR").empty() &&
                                 environment_text("TERM") != "dumb" &&
                                 // mpirun gives its ranks a terminal, wherever its own output goes.
                                 environment_text("OMPI_COMM_WORLD_RANK").empty();
  // Black and white each stand on the other, so that they show on any background.
  constexpr std::array kCodes{"0", "30;47", "31", "32", "33", "94", "35", "36", "97;40", "2"};
  if (!has_colour || colour == Colour::kPlain) return std::string(text);
  return fmt::format("\x1B[{}m{}\x1B[0m", kCodes[static_cast<std::size_t>(colour)], text);
}

}  // namespace croupier
