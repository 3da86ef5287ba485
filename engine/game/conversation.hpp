#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/core/json.hpp"

namespace croupier {

enum class Colour { kPlain, kBlack, kRed, kGreen, kYellow, kBlue, kMagenta, kCyan, kWhite, kFaint };

/// A person who plays a game. The driver supplies the terminal.
class Conversation {
 public:
  virtual ~Conversation() = default;

  virtual void say(std::string_view line) = 0;

  /// The reply, trimmed. Nothing if the person gives up, by an empty line or the end of input.
  virtual std::optional<std::string> ask(std::string_view prompt) = 0;

  /// `text` in colour, or as it is where there is none.
  [[nodiscard]] virtual std::string paint(std::string_view text, Colour colour) const = 0;

  /// What the game remembered at an earlier sitting; null if nothing.
  [[nodiscard]] virtual Json recall() const = 0;
  virtual void remember(const Json& memory) = 0;
};

}  // namespace croupier
