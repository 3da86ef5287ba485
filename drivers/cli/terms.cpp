#include "drivers/cli/terms.hpp"

namespace croupier {

void inherit_terms(const Arguments& arguments, Result& asked, const Result& stored) {
  if (!arguments.has("--alpha")) asked.standards.alpha = stored.standards.alpha;
  if (!arguments.has("--tolerance")) asked.standards.tolerance = stored.standards.tolerance;
  if (!arguments.has("--strict")) asked.strict = stored.strict;
  const bool names_objective = arguments.has("--maximize") || arguments.has("--minimize");
  for (std::size_t i = 0; i < asked.runs.size(); ++i) {
    Run& run = asked.runs[i];
    if (!arguments.has("--claim")) run.claims = stored.runs[i].claims;
    if (run.simulation && !names_objective) {
      run.simulation->objective = stored.runs[i].simulation->objective;
    }
  }
}

bool has_same_terms(const Result& a, const Result& b) {
  const auto& simulation = a.runs.front().simulation;
  if (simulation && simulation->objective != b.runs.front().simulation->objective) return false;
  return a.standards.alpha == b.standards.alpha && a.standards.tolerance == b.standards.tolerance &&
         a.strict == b.strict && a.runs.front().claims == b.runs.front().claims;
}

}  // namespace croupier
