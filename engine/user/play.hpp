#pragma once

#include "engine/game/conversation.hpp"
#include "engine/random/stream.hpp"

namespace croupier {

class Rulebook;

/// Plays games that end, one after another, with a person making the choices. Draws are not shown,
/// since some may be hidden: the person sees what each choice shows, and what the rules `tell`.
void play_with_person(const Rulebook& rulebook, Conversation& person, Stream stream);

}  // namespace croupier
