#pragma once

#include "drivers/cli/invocation.hpp"

// From options to a result that is yet to be carried out.

namespace croupier {

/// With no runs yet, and the standards of `--alpha`, `--tolerance` and `--strict`.
Result request_result(const Invocation& call, Command command);

/// A run that is only solved, with its claims.
Run request_solution(const Invocation& call, const Setup& setup);

/// A run that is simulated as well.
Run request_simulation(const Invocation& call, const Setup& setup);

/// From `--maximize` or `--minimize`, or else the game's own.
Objective request_objective(const Invocation& call, const Game& game);

std::optional<Precision> request_precision(const Invocation& call,
                                           const std::vector<Quantity>& quantities);

}  // namespace croupier
