#pragma once

#include <memory>

#include "kernels/mastermind/bounds_table.hpp"
#include "kernels/mastermind/marker.hpp"

namespace croupier::mastermind {

/// A position after one guess, with a lower bound that rises as its parts are looked into.
class Split {
 public:
  struct Open {
    Position position;
    Known known;
  };

  /// `guesses` lists every code, and `reach` is that of the whole.
  Split(const GuessList& guesses, const Position& whole, Reach reach, Index guess, Mark win)
      : lower_(whole.size()), space_(new Index[2 * whole.size()]) {
    const Total size = whole.size();
    Index* const marks = space_.get() + size;
    std::array<Total, kMarkValues> sizes{};
    for (Total i = 0; i < size; ++i) ++sizes[marks[i] = guesses.mark(guess, whole.secrets[i])];

    std::array<Index*, kMarkValues> next;
    Index* start = space_.get();
    for (Mark mark = 0; mark < win; start += sizes[mark++]) {
      next[mark] = start;
      if (sizes[mark] == 0) continue;
      const Depth depth = depth_below(whole.depth, sizes[mark]);
      const Total least = sizes[mark] < size ? reach.least_total(sizes[mark], depth) : kNever;
      lower_ += least;
      if (sizes[mark] > 2) add({{{start, sizes[mark]}, depth}, {.lower = least}});
    }
    next[win] = start;
    for (Total i = 0; i < size; ++i) *next[marks[i]]++ = whole.secrets[i];
  }

  [[nodiscard]] Total lower() const { return std::min(lower_, kNever); }

  /// Those of three or more secrets, largest first. The bound is exact for the others.
  std::span<Open> parts() { return {parts_.all, count_}; }

  void raise(Open& part, const Known& known) {
    const Total before = part.known.lower;
    part.known = known;
    part.known.lower = std::max(before, known.lower);
    lower_ += part.known.lower - before;
  }

 private:
  void add(const Open& part) {
    std::size_t place = count_++;
    for (; place > 0 && parts_.all[place - 1].position.size() < part.position.size(); --place) {
      parts_.all[place] = parts_.all[place - 1];
    }
    std::construct_at(&parts_.all[place], part);
  }

  Total lower_;
  std::unique_ptr<Index[]> space_;  // the secrets, part by part, then their marks
  std::size_t count_ = 0;
  union Uncleared {
    Uncleared() {}
    Open all[kMarkValues];
  } parts_;
};

}  // namespace croupier::mastermind
