#pragma once

#include <functional>

#include "engine/core/stop.hpp"
#include "kernels/mastermind/marker.hpp"

namespace croupier::mastermind {

/// What a heuristic wants least of, given the size of each part left open.
double penalty(Heuristic heuristic, std::span<const std::uint32_t> sizes);

/// The penalty of one guess by entropy. `every_guess` lists all codes.
double entropy_penalty(const GuessList& every_guess, Secrets secrets, Index guess);

/// Chooses guesses by a heuristic. Ties go to a code that could be the secret, then to the
/// lowest code.
class HeuristicPlayer {
 public:
  /// `every_guess` lists all codes; with none, only consistent guesses are made.
  HeuristicPlayer(const Codes& codes, const GuessList* every_guess, Heuristic heuristic, Isa isa,
                  const StopFlag& stop);
  ~HeuristicPlayer();

  [[nodiscard]] Index choose(Secrets secrets) const;

 private:
  struct Choice;
  struct Markers;

  void improve(Choice& best, const GuessList& guesses, Secrets secrets) const;

  const Codes& codes_;
  const GuessList* every_guess_;
  Heuristic heuristic_;
  const StopFlag& stop_;
  std::unique_ptr<Markers> markers_;
};

/// The strategy that opens with `guess`, and asks `choose` for each later one, from several
/// threads.
Preorder unfold(const Codes& codes, Secrets secrets, Index guess,
                const std::function<Index(Secrets)>& choose);

}  // namespace croupier::mastermind
