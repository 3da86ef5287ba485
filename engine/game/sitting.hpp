#pragma once

#include "engine/game/conversation.hpp"
#include "engine/random/chance.hpp"

namespace croupier {

/// Chance at a table: a person hears what the rules `tell`, but not the integers behind it.
class TableChance : public Chance {
 public:
  TableChance(Chance chance, Conversation& person) : Chance(chance), person_(person) {}

  template <class Words>
  void tell(Words words) {
    person_.say(words());
  }

 private:
  Conversation& person_;
};

/// Calls `play_round(chance)` for as long as the person wants another. Round i has the draws of
/// trial i. It gives false if the person gave up, which ends the sitting.
template <class PlayRound>
void play_rounds(Conversation& person, Stream stream, PlayRound play_round) {
  BlockBits bits(stream, Isa::kScalar);
  for (std::uint64_t round = 0;; ++round) {
    const Lanes lanes = Lanes::of_sample(round);
    bits.seek(lanes, 0);
    TableChance chance(Chance(bits, lanes.first), person);
    if (!play_round(chance) || !ask_whether(person, "Again?")) return;
    person.say("");
  }
}

}  // namespace croupier
