#include "engine/game/walk_solver.hpp"

#include <fmt/format.h>

#include "engine/exact/horizon.hpp"
#include "engine/game/walk_plan.hpp"

namespace croupier {
namespace {

Table mixing_table(const Mixing& mixing) {
  Table table{"mixing",
              "How fast the start is forgotten: total variation distance from the long run",
              {"turns", "distance"}};
  const std::size_t last = mixing.distances.size() - 1;
  for (std::size_t turns = 1; turns < last; turns *= 2) {
    table.rows.push_back({turns, mixing.distances[turns]});
  }
  table.rows.push_back({last, mixing.distances[last]});
  return table;
}

}  // namespace

template <class Value>
template <class Find>
const Value& WalkSolver::Kept<Value>::get(Find find) {
  if (refusal) throw OutOfReach(*refusal);
  try {
    if (!value) value.emplace(find());
  } catch (const OutOfReach& error) {
    refusal = error.what();
    throw;
  }
  return *value;
}

const Chain& WalkSolver::chain(const StopFlag& stop) {
  return chain_.get([&] { return explore_(stop); });
}

const Stationary& WalkSolver::stationary(const StopFlag& stop) {
  return stationary_.get([&] { return Stationary(chain(stop), stop); });
}

const Mixing& WalkSolver::mixing(const StopFlag& stop) {
  return mixing_.get([&] { return measure_mixing(chain(stop), stationary(stop), stop); });
}

std::vector<Rational> WalkSolver::means(std::size_t cells, const StopFlag& stop) {
  return horizon_ != 0 ? sums_to_horizon(chain(stop), cells, horizon_, stop)
                       : stationary(stop).means(cells);
}

Solution WalkSolver::solution(const Quantity& quantity, std::vector<Rational> means,
                              const StopFlag& stop) {
  for (Rational& mean : means) mean *= quantity.unit;
  Solution solution{.quantities = {{quantity.name, ExactValue{std::move(means)}}}};
  if (horizon_ != 0) return solution;

  const Mixing& found = mixing(stop);
  solution.tables.push_back(mixing_table(found));
  if (found.period > 1) {
    solution.notes.push_back(fmt::format(
        "The chain repeats every {} turns; distances are for the mean of a cycle.", found.period));
  }
  if (!found.settled) {
    solution.notes.push_back(
        fmt::format("The start is not forgotten after {} turns, so a simulation will be biased.",
                    found.distances.size() - 1));
  }
  return solution;
}

Plan WalkSolver::plan(const StopFlag& stop) {
  if (horizon_ != 0) return {.samples_per_chunk = walkers_per_chunk(horizon_)};
  try {
    return long_run_plan(mixing(stop));
  } catch (const OutOfReach&) {
    return long_run_plan(std::nullopt);
  }
}

}  // namespace croupier
