#include "engine/user/chain_values.hpp"

#include "engine/exact/absorbing.hpp"

namespace croupier {
namespace {

/// `rates` says how often each pay is made, in a game or in a step. The quantity's entries start at
/// `first` in a pay.
std::vector<Rational> means_of(const Quantity& quantity, std::size_t first,
                               const std::vector<std::vector<Rational>>& pays,
                               const std::vector<Rational>& rates, Effort& effort) {
  std::vector<Rational> means(quantity.size());
  for (std::size_t entry = 0; entry < means.size(); ++entry) {
    for (std::size_t pay = 0; pay < pays.size(); ++pay) {
      effort.add_product(means[entry], rates[pay], pays[pay][first + entry]);
    }
    means[entry] *= quantity.unit;
  }
  return means;
}

std::vector<Rational> rates_of_pays(const Model& model, Absorbing& chain, Effort& effort) {
  const std::vector<Rational> visits = chain.visits();
  std::vector<Rational> rates(model.pays.size());
  for (std::size_t state = 0; state < visits.size(); ++state) {
    for (const Edge& edge : model.states[state]) {
      effort.add_product(rates[edge.pay], edge.odds, visits[state]);
    }
  }
  return rates;
}

/// Each step visits the cell that has the number of its pay.
Chain chain_of(const Model& model) {
  Chain chain;
  for (const Edge& edge : model.states.front()) chain.start[edge.to - 1] = edge.odds;
  for (std::size_t state = 1; state < model.states.size(); ++state) {
    auto& transitions = chain.from.emplace_back();
    for (const Edge& edge : model.states[state]) {
      transitions.push_back({edge.to - 1, {.cell = edge.pay}, edge.odds});
    }
  }
  return chain;
}

}  // namespace

Solution solve_ending(const Model& model, const std::vector<Quantity>& quantities,
                      const StopFlag& stop) {
  Solution solution;
  std::size_t first = 0;
  for (const Quantity& quantity : quantities) {
    Effort effort(stop);
    Absorbing chain(model.states, effort);
    if (!chain.ends()) {
      throw UsageError(
          "the game can reach a state from which it never ends; mend the rules or the policy");
    }
    ExactValue& value = solution.quantities[quantity.name];
    if (quantity.is_vector()) {
      const std::vector<Rational> rates = rates_of_pays(model, chain, effort);
      value.mean = means_of(quantity, first, model.pays, rates, effort);
    } else {
      std::vector<Rational> pays = model.entry_of_pays(first);
      for (Rational& pay : pays) pay *= quantity.unit;
      value = chain.value(pays);
    }
    first += quantity.size();
  }
  return solution;
}

LongRun::LongRun(std::function<Model(const StopFlag&)> explore)
    : solver_(
          [this, explore = std::move(explore)](const StopFlag& stop) {
            Model model = explore(stop);
            pays_ = std::move(model.pays);
            return chain_of(model);
          },
          0) {}

Solution LongRun::solve(const std::vector<Quantity>& quantities, const StopFlag& stop) {
  const Stationary& stationary = solver_.stationary(stop);
  const std::vector<Rational> rates = stationary.means(pays_.size());
  Solution solution = solver_.solution({}, {}, stop);  // for its words on mixing
  solution.quantities.clear();
  Effort effort(stop);
  std::size_t first = 0;
  for (const Quantity& quantity : quantities) {
    solution.quantities[quantity.name].mean = means_of(quantity, first, pays_, rates, effort);
    first += quantity.size();
  }
  return solution;
}

}  // namespace croupier
