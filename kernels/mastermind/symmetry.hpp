#pragma once

#include <vector>

#include "kernels/mastermind/codes.hpp"

namespace croupier::mastermind {

/// Drops each guess that is no better and no worse than a lower one: its image under a relabelling
/// of pegs and colours that maps `secrets` onto itself, or itself with other dead colours. The
/// relabellings are found from the set and checked against it, so exclusions need no special care.
///
/// Among equivalent guesses, `guesses` must hold all or none, the lowest first.
std::vector<Index> distinct_guesses(const Codes& codes, Secrets secrets,
                                    std::span<const Index> guesses);

}  // namespace croupier::mastermind
