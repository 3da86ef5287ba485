#pragma once

#include <vector>

#include "engine/exact/model.hpp"
#include "engine/game/solution.hpp"
#include "engine/game/walk_solver.hpp"
#include "engine/tally/tally.hpp"

// The exact values of a user's chain, from a model that has no choices left.

namespace croupier {

/// Of a chain that ends. Throws a UsageError if it might not.
Solution solve_ending(const Model& model, const std::vector<Quantity>& quantities,
                      const StopFlag& stop);

/// A chain that goes on, whose exact answer and burn-in come from the same solve.
class LongRun {
 public:
  explicit LongRun(std::function<Model(const StopFlag&)> explore);

  Solution solve(const std::vector<Quantity>& quantities, const StopFlag& stop);
  Plan plan(const StopFlag& stop) { return solver_.plan(stop); }

 private:
  std::vector<std::vector<Rational>> pays_;
  WalkSolver solver_;
};

}  // namespace croupier
