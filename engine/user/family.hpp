#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "engine/game/walk_game.hpp"
#include "engine/user/description.hpp"
#include "engine/user/draws.hpp"
#include "engine/user/rulebook.hpp"
#include "engine/user/user_game.hpp"

namespace croupier {

/// A user's chain whose steps are Visits, with the `start` that it may have left out.
template <class Rules>
struct Visiting {
  using State = typename Rules::State;

  Rules rules;

  State start(auto& chance) const { return forms::start(rules, chance); }
  Visit step(State& state, auto& chance) const { return rules.step(state, chance); }
};

template <class Rules>
class VisitingGame final : public WalkGame<Visiting<Rules>> {
 public:
  VisitingGame(Rules rules, const Quantity& quantity, const Description& description)
      : WalkGame<Visiting<Rules>>({std::move(rules)}, quantity),
        objective_(description.objective({quantity})) {}

  [[nodiscard]] Objective objective() const override { return objective_; }
  [[nodiscard]] std::vector<std::string> candidates() const override {
    return candidates_of(this->rules().rules);
  }

 private:
  Objective objective_;
};

template <class Pay>
std::vector<Description::Part> parts_of() {
  std::vector<Description::Part> parts;
  for_each_part(Pay{}, [&]<class Part>(std::size_t /*index*/, const Part& part) {
    parts.push_back({.is_bool = std::same_as<Part, bool>});
    if constexpr (forms::kIsVector<Part>) parts.back().entries = part.size();
  });
  return parts;
}

template <class Rules>
std::unique_ptr<Game> make_game(RuleReader& reader) {
  Rules rules{};
  Description description(reader);
  if constexpr (requires { rules.describe(description); }) {
    rules.describe(description);
  } else {
    static_assert(
        !requires { &Rules::describe; },
        "croupier: write `void describe(croupier::Description& game)`");
  }
  if constexpr (std::same_as<forms::Result<Rules>, Visit>) {
    return std::make_unique<VisitingGame<Rules>>(std::move(rules), description.fit_visits(),
                                                 description);
  } else {
    const std::vector<Quantity> quantities =
        description.fit_quantities(parts_of<forms::Pay<Rules>>(), forms::kFormOf<Rules>);
    return make_user_game(std::make_unique<RulebookOf<Rules>>(std::move(rules), quantities),
                          quantities, description.objective(quantities), reader);
  }
}

/// A user's rules as an entry of a catalogue. docs/your-own-game.md says how to write them.
template <class Rules>
Family family(const std::string& name, std::string summary = {}) {
  if constexpr (forms::are_sound<Rules>()) {
    return make_family(name, std::move(summary), &make_game<Rules>);
  } else {
    return {};
  }
}

}  // namespace croupier
