#pragma once

#include <cstdint>
#include <vector>

#include "engine/exact/stationary.hpp"

namespace croupier {

/// How fast a chain forgets its start. Computed in fixed point, since the burn-in that comes of it
/// must be the same on every machine.
struct Mixing {
  /// Entry t is the total variation distance from the long run, after t turns. The last is below
  /// 2^-24, if `settled`.
  std::vector<double> distances;
  bool settled = false;

  /// A chain that cycles through sets of states is averaged over this many turns.
  std::uint64_t period = 1;
};

Mixing measure_mixing(const Chain& chain, const Stationary& stationary,
                      const StopFlag& stop = StopFlag::never());

}  // namespace croupier
