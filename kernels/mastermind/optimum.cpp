#include "kernels/mastermind/optimum.hpp"

#include <fmt/format.h>

#include "kernels/mastermind/agenda_parts.hpp"

namespace croupier::mastermind {
namespace {

/// Larger games take from many seconds to years, so their bounds are worth a little extra time.
constexpr std::size_t kGradualFrom = 7000;

}  // namespace

void check_searchable(const Codes& codes) {
  if (codes.size() <= Solver::kMaxCodes) return;
  throw OutOfReach(fmt::format(
      "the search for an optimal strategy takes at most {} codes (5 pegs in 8 colours), and this "
      "game has {}; use fewer pegs or colours, or a heuristic strategy",
      Solver::kMaxCodes, codes.size()));
}

Optimum find_optimum(const Codes& codes, Aim aim, Search& search) {
  check_searchable(codes);
  const StopFlag& stop = search.stop();
  // Nothing here may throw Stopped: every rank must reach work_through, and the saved bounds.
  OpeningAgenda agenda(codes, aim, codes.size() >= kGradualFrom, stop);
  std::optional<Solver> solver;
  search.work_through(agenda, [&](const Json& part) -> Json {
    try {
      if (!solver) solver.emplace(codes, aim.consistent, search.memory(), best_isa(), stop);
    } catch (const Stopped&) {
      return nullptr;
    }
    return solve_part(codes, *solver, part, stop);
  });
  return {agenda.is_finished(), agenda.depth(), agenda.lower(), agenda.best()};
}

}  // namespace croupier::mastermind
