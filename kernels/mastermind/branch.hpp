#pragma once

#include <vector>

#include "engine/core/json.hpp"
#include "kernels/mastermind/solver.hpp"

namespace croupier::mastermind {

/// The secrets that give one mark to an opening, and how far their second guess is decided.
/// Among equally good second guesses the lowest code wins, in whatever order they were tried.
struct Branch {
  struct Option {
    Index guess;
    Total lower;
    bool is_out = false;  ///< whether some rank is at work on it
  };

  Mark mark = 0;
  Total size = 0;
  Strategy best{};
  bool is_searched = false;       ///< whether `best` is the best after its guess, or merely greedy
  std::vector<Option> options{};  ///< those that may still replace `best`, most promising first
  Total target = 0;               ///< what its lower bound is being raised to; 0 for nothing yet

  [[nodiscard]] bool is_settled() const { return options.empty(); }
  [[nodiscard]] bool is_busy() const;
  [[nodiscard]] Total lower() const;

  /// `guess` replaces `best` with a total below this.
  [[nodiscard]] Total bound_for(Index guess) const;

  /// Up to `most` options that fall short of the target, each with the bound to try it against.
  std::vector<Candidate> hand_out(std::size_t most);

  /// Takes back options with their new lower bounds, and the best strategy found among them.
  void take_back(std::span<const Candidate> tried, Strategy found);
};

// For oneself and for other ranks. Reading checks only what could do harm: that codes are codes.
Json to_json(std::span<const Candidate> candidates);
Json to_json(const Strategy& strategy);
Json to_json(const Branch& branch);
std::vector<Candidate> read_candidates(const Codes& codes, const Json& json);
Strategy read_strategy(const Codes& codes, const Json& json);
Branch read_branch(const Codes& codes, const Json& json);
Index read_index(const Codes& codes, const Json& json);

}  // namespace croupier::mastermind
