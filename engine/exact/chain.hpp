#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "engine/exact/enumerator.hpp"

// A chain that goes on for ever has these rules:
//
//   struct State { ... };                          // ordered, as by a defaulted operator<=>
//   State start(auto& chance) const;
//   Visit step(State& state, auto& chance) const;

namespace croupier {

/// What one step of such a chain adds to its quantity. In the long run, entry `cell` is the sum of
/// its amounts over the number of counted steps: a share of visits, or a mean reward.
struct Visit {
  std::uint32_t cell = 0;
  std::int64_t amount = 1;
  bool counted = true;
  bool ends_turn = true;  ///< trials are turns, of one or more steps

  auto operator<=>(const Visit&) const = default;
};

struct Transition {
  std::uint32_t to;
  Visit visit;
  Rational odds;
};

/// Every state that a chain can reach, numbered from 0.
struct Chain {
  std::map<std::uint32_t, Rational> start;
  std::vector<std::vector<Transition>> from;

  [[nodiscard]] std::size_t size() const { return from.size(); }
};

inline constexpr std::size_t kMaxChainStates = 100'000;

/// Numbers states in the order in which they are met.
template <class State>
class StateNumbers {
 public:
  std::uint32_t operator()(const State& state) {
    const auto [place, is_new] =
        numbers_.try_emplace(state, static_cast<std::uint32_t>(states_.size()));
    if (is_new && states_.size() == kMaxChainStates) {
      throw OutOfReach(fmt::format("the chain has over {} states, the limit", kMaxChainStates));
    }
    if (is_new) states_.push_back(state);
    return place->second;
  }

  [[nodiscard]] const std::vector<State>& states() const { return states_; }

 private:
  std::map<State, std::uint32_t> numbers_;
  std::vector<State> states_;
};

template <class State>
struct Explored {
  Chain chain;
  std::vector<State> states;
};

/// Walks every branch of every step, merging equal states.
template <class Rules>
Explored<typename Rules::State> explore_chain(const Rules& rules,
                                              const StopFlag& stop = StopFlag::never()) {
  using State = typename Rules::State;
  Enumerator chance(stop);
  StateNumbers<State> number;
  Chain chain;

  std::map<std::uint32_t, Probability> starts;
  chance.for_each_path([&] {
    const State state = rules.start(chance);
    starts[number(state)].add(chance.odds());
  });
  for (const auto& [state, odds] : starts) chain.start[state] = odds.value();

  while (chain.size() < number.states().size()) {
    std::map<std::pair<std::uint32_t, Visit>, Probability> ends;
    chance.for_each_path([&] {
      State state = number.states()[chain.size()];
      const Visit visit = rules.step(state, chance);
      ends[{number(state), visit}].add(chance.odds());
    });
    auto& transitions = chain.from.emplace_back();
    transitions.reserve(ends.size());
    for (const auto& [end, odds] : ends) {
      transitions.push_back({end.first, end.second, odds.value()});
    }
  }
  return {std::move(chain), number.states()};
}

}  // namespace croupier
