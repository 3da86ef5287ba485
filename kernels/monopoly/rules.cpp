#include "kernels/monopoly/rules.hpp"

namespace croupier::monopoly {

const Card* Rules::take_card(Token& token, std::size_t deck, std::uint32_t place) const {
  if (cycled) {
    std::vector<std::uint8_t>& pile = token.piles[deck];
    place = pile.front();
    std::rotate(pile.begin(), pile.begin() + 1, pile.end() - (token.holds_card[deck] ? 1 : 0));
  }
  if (place >= board.decks[deck].size()) return nullptr;
  const Card& card = board.decks[deck][place];
  if (release == Release::kCard && card.action == Card::Action::kGetOutOfJail) {
    if (token.holds_card[deck]) return nullptr;
    token.holds_card[deck] = true;
  }
  return &card;
}

std::string Rules::place_of(const Token& token) const {
  const bool is_visiting = board.squares[token.square].kind == Kind::kJail;
  const char* manner = token.tries != 0 ? ", in prison" : is_visiting ? ", just visiting" : "";
  return fmt::format("{}{}.", board.label(token.square), manner);
}

}  // namespace croupier::monopoly
