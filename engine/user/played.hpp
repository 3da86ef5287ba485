#pragma once

#include "engine/user/forms.hpp"
#include "engine/user/policy.hpp"

namespace croupier {

/// A user's rules with a policy making their choices, so that all that is left is chance.
template <class Rules>
struct Played {
  const Rules& rules;
  const Policy& policy;

  auto play(auto& chance, auto&... state) const {
    Chooser player([&](const Question& question) { return policy.choose(question, chance); });
    return forms::act(rules, chance, player, state...);
  }

  auto start(auto& chance) const { return forms::start(rules, chance); }
  auto step(auto& state, auto& chance) const { return forms::as_step(play(chance, state)); }
};

}  // namespace croupier
