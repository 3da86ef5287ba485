#include "kernels/monopoly/board.hpp"

#include <fmt/format.h>

namespace croupier::monopoly {

std::string Card::words() const {
  switch (action) {
    case Action::kGetOutOfJail: return "get out of jail";
    case Action::kGoToJail: return "go to jail";
    case Action::kTo: return fmt::format("to {}", number);
    case Action::kForward: return fmt::format("forward {}", number);
    case Action::kBack: return fmt::format("back {}", number);
    case Action::kNext: return "next " + kKindWords[number];
    default: return "stay";
  }
}

std::optional<std::uint32_t> Board::next(Kind kind, std::uint32_t from) const {
  for (std::uint32_t ahead = 1; ahead <= size(); ++ahead) {
    const std::uint32_t square = (from + ahead) % size();
    if (squares[square].kind == kind) return square;
  }
  return std::nullopt;
}

std::uint32_t Board::destination(const Card& card, std::uint32_t from) const {
  switch (card.action) {
    case Card::Action::kForward: return (from + card.number) % size();
    case Card::Action::kBack: return (from + size() - card.number % size()) % size();
    case Card::Action::kNext: return next(static_cast<Kind>(card.number), from).value();
    default: return card.number;
  }
}

std::string Board::label(std::uint32_t square) const {
  return fmt::format("{} {}", square, squares[square].name);
}

}  // namespace croupier::monopoly
