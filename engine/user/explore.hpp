#pragma once

#include <concepts>
#include <map>

#include "engine/exact/model.hpp"
#include "engine/game/outcome.hpp"
#include "engine/user/forms.hpp"

namespace croupier {

/// Numbers the distinct pays of steps, from 0 for nothing.
template <class Pay>
class PayNumbers {
 public:
  std::uint32_t operator()(const Pay& pay) {
    // A NaN would pass for whatever it was compared with.
    for_each_part(pay, []<class Part>(std::size_t /*index*/, const Part& part) {
      if constexpr (std::floating_point<Part>) RealAccumulator::checked(static_cast<double>(part));
    });
    return numbers_.try_emplace(pay, static_cast<std::uint32_t>(numbers_.size())).first->second;
  }

  [[nodiscard]] std::vector<std::vector<Rational>> entries() const {
    std::vector<std::vector<Rational>> table(numbers_.size());
    for (const auto& numbered : numbers_) {
      std::vector<Rational>& row = table[numbered.second];
      for_each_part(numbered.first, [&]<class Part>(std::size_t /*index*/, const Part& part) {
        if constexpr (std::integral<Part>) {
          row.emplace_back(static_cast<std::int64_t>(part));
        } else if constexpr (std::floating_point<Part>) {
          row.emplace_back(static_cast<double>(part));
        } else {
          for (const std::int64_t value : part) row.emplace_back(value);
        }
      });
    }
    return table;
  }

 private:
  std::map<Pay, std::uint32_t> numbers_{{Pay{}, 0}};
};

/// Walks every branch of a user's rules, merging equal states. A round is a single step.
/// `answer(question, chance, builder)` makes each choice, or has the builder branch on it.
template <class Rules, class Answer>
Model explore_rules(const Rules& rules, Answer answer, const StopFlag& stop) {
  Enumerator chance(stop);
  ModelBuilder builder(chance);
  PayNumbers<forms::Pay<Rules>> pay_number;
  Chooser player([&](const Question& question) { return answer(question, chance, builder); });

  if constexpr (forms::IsRound<const Rules>) {
    builder.add_state([&] {
      const auto outcome = forms::act(rules, chance, player);
      builder.arrive(Edge::Kind::kEnd, 0, pay_number(outcome));
    });
  } else if constexpr (std::totally_ordered<typename Rules::State>) {
    StateNumbers<typename Rules::State> number;  // one less than in the model, which has the start
    builder.add_state([&] {
      const auto state = forms::start(rules, chance);
      builder.arrive(Edge::Kind::kState, number(state) + 1, 0);
    });
    while (builder.states() <= number.states().size()) {
      builder.add_state([&] {
        typename Rules::State state = number.states()[builder.states() - 1];
        const auto step = forms::as_step(forms::act(rules, chance, player, state));
        builder.arrive(step.ends ? Edge::Kind::kEnd : Edge::Kind::kState,
                       step.ends ? 0 : number(state) + 1, pay_number(step.pay));
      });
    }
  } else {
    throw OutOfReach(
        "the states cannot be compared; add `auto operator<=>(const State&) const = default;`");
  }
  Model model = builder.take();
  model.pays = pay_number.entries();
  return model;
}

}  // namespace croupier
