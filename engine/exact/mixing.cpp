#include "engine/exact/mixing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace croupier {
namespace {

using Fixed = std::uint64_t;
using Masses = std::vector<Fixed>;

constexpr int kFractionBits = 62;
constexpr Fixed kForgotten = Fixed{1} << (kFractionBits - 24);
constexpr std::size_t kMaxMixingTurns = 1 << 16;
constexpr std::uint64_t kMaxMixingMoves = 500'000'000;

Fixed to_fixed(const Rational& odds) {
  return Integer((odds.get_num() << kFractionBits) / odds.get_den()).get_ui();
}

/// Moves probability through a chain, a turn at a time.
class Flow {
 public:
  explicit Flow(const Chain& chain) : from_(chain.size()) {
    for (std::size_t state = 0; state < chain.size(); ++state) {
      for (const Transition& transition : chain.from[state]) {
        from_[state].push_back(
            {transition.to, transition.visit.ends_turn, to_fixed(transition.odds)});
      }
    }
  }

  [[nodiscard]] bool exhausted() const { return moves_ > kMaxMixingMoves; }

  Masses after_turn(Masses moving) {
    Masses ended(moving.size());
    // Rounding down drains even a turn that could go on for ever.
    for (bool any = true; any && !exhausted();) {
      any = false;
      Masses going_on(moving.size());
      moves_ += moving.size();
      for (std::size_t state = 0; state < moving.size(); ++state) {
        if (moving[state] == 0) continue;
        any = true;
        moves_ += from_[state].size();
        for (const Edge& edge : from_[state]) {
          (edge.ends_turn ? ended : going_on)[edge.to] +=
              static_cast<Fixed>(Uint128{moving[state]} * edge.odds >> kFractionBits);
        }
      }
      moving = std::move(going_on);
    }
    return ended;
  }

 private:
  struct Edge {
    std::uint32_t to;
    bool ends_turn;
    Fixed odds;
  };

  std::vector<std::vector<Edge>> from_;
  std::uint64_t moves_ = 0;
};

/// The greatest common divisor of the lengths, in turns, of the cycles among recurrent states.
std::uint64_t period_in_turns(const Chain& chain, const std::vector<Rational>& odds) {
  const auto origin = static_cast<std::size_t>(std::ranges::max_element(odds) - odds.begin());
  std::vector<std::optional<std::int64_t>> turns(chain.size());
  turns[origin] = 0;
  std::int64_t period = 0;
  for (std::vector<std::size_t> open{origin}; !open.empty();) {
    const std::size_t state = open.back();
    open.pop_back();
    for (const Transition& transition : chain.from[state]) {
      const std::int64_t arrival = *turns[state] + (transition.visit.ends_turn ? 1 : 0);
      if (!turns[transition.to]) {
        turns[transition.to] = arrival;
        open.push_back(transition.to);
      }
      period = std::gcd(period, arrival - *turns[transition.to]);
    }
  }
  return static_cast<std::uint64_t>(period);
}

/// Where turns begin, in the long run.
Masses long_run_masses(const Chain& chain, const Stationary& stationary) {
  const Rational turns = stationary.rate_of(&Visit::ends_turn);
  if (turns == 0) throw OutOfReach("the chain comes to a turn that never ends");
  const auto turn_end = [](const Transition& transition) {
    return transition.visit.ends_turn ? std::optional<std::size_t>(transition.to) : std::nullopt;
  };
  Masses masses;
  for (const Rational& rate : stationary.rates(chain.size(), turn_end)) {
    masses.push_back(to_fixed(rate / turns));
  }
  return masses;
}

Fixed total_variation(const Masses& a, const Masses& b) {
  Fixed distance = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    distance += std::max(a[i], b[i]) - std::min(a[i], b[i]);
  }
  return distance / 2;
}

}  // namespace

Mixing measure_mixing(const Chain& chain, const Stationary& stationary, const StopFlag& stop) {
  const Masses long_run = long_run_masses(chain, stationary);
  Mixing mixing;
  mixing.period = period_in_turns(chain, stationary.odds());

  Flow flow(chain);
  Masses phase(chain.size());
  for (const auto& [state, odds] : chain.start) phase[state] = to_fixed(odds) / mixing.period;
  Masses masses = phase;
  for (std::uint64_t turn = 1; turn < mixing.period; ++turn) {
    phase = flow.after_turn(std::move(phase));
    std::ranges::transform(masses, phase, masses.begin(), std::plus<>());
  }

  for (;; masses = flow.after_turn(std::move(masses))) {
    stop.throw_if_requested();
    // A turn that was broken off has lost some of its mass.
    if (flow.exhausted() && !mixing.distances.empty()) break;
    const Fixed distance = total_variation(masses, long_run);
    mixing.distances.push_back(std::ldexp(static_cast<double>(distance), -kFractionBits));
    mixing.settled = distance < kForgotten;
    if (mixing.settled || mixing.distances.size() > kMaxMixingTurns) break;
  }
  return mixing;
}

}  // namespace croupier
