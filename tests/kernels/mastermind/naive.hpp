#pragma once

// Mastermind written as plainly as it can be: no bounds, no symmetry, nothing from the kernel.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/core/text.hpp"

namespace croupier::mastermind::naive {

using Code = std::vector<int>;
using Set = std::vector<int>;  // of places in Game::codes()
using Bits = std::uint64_t;    // the same, a bit for each

inline constexpr int kImpossible = 1'000'000;

inline std::pair<int, int> black_and_white(const Code& guess, const Code& secret) {
  int black = 0;
  int common = 0;
  for (std::size_t peg = 0; peg < guess.size(); ++peg) black += guess[peg] == secret[peg] ? 1 : 0;
  for (int color = 0; color < 16; ++color) {
    common += static_cast<int>(
        std::min(std::ranges::count(guess, color), std::ranges::count(secret, color)));
  }
  return {black, common - black};
}

struct Game {
  int pegs;
  int colors;
  bool repeats = true;
  bool consistent = false;
  std::vector<Code> excluded{};

  [[nodiscard]] std::size_t count() const {
    std::size_t product = 1;
    for (int peg = 0; peg < pegs; ++peg) product *= repeats ? colors : colors - peg;
    return product;
  }

  [[nodiscard]] std::vector<Code> codes() const {
    std::vector<Code> all{{}};
    for (int peg = 0; peg < pegs; ++peg) {
      std::vector<Code> longer;
      for (const Code& start : all) {
        for (int color = 0; color < colors; ++color) {
          if (repeats || std::ranges::count(start, color) == 0) {
            longer.emplace_back(start).push_back(color);
          }
        }
      }
      all = longer;
    }
    return all;
  }
};

class Solver {
 public:
  explicit Solver(const Game& game) : consistent_(game.consistent) {
    const std::vector<Code> codes = game.codes();
    for (const Code& code : codes) {
      if (std::ranges::count(game.excluded, code) == 0) {
        secrets_.push_back(static_cast<int>(all_.size()));
      }
      all_.push_back(static_cast<int>(all_.size()));
      marks_.emplace_back();
      for (const Code& secret : codes) marks_.back().push_back(black_and_white(code, secret));
    }
  }

  /// For at most 64 codes. A negative depth is no limit.
  int least_total(int depth) {
    if (parts_.empty()) {
      for (const int guess : all_) {
        parts_.emplace_back();
        for (const auto& [mark, part] : split(all_, guess)) parts_.back().push_back(bits_of(part));
      }
    }
    return least_total(bits_of(secrets_), depth);
  }

  [[nodiscard]] int heuristic_total(const std::string& name) const {
    return follow(name, secrets_);
  }

  /// The total on average, if each guess is a random one of the possible secrets.
  [[nodiscard]] double random_total() const { return random_total(secrets_); }

 private:
  [[nodiscard]] double random_total(const Set& set) const {
    double below = 0;
    for (const int guess : set) {
      for (const auto& [mark, part] : split(set, guess)) {
        if (part.front() != guess) below += random_total(part);
      }
    }
    const auto size = static_cast<double>(set.size());
    return size + below / size;
  }

  [[nodiscard]] std::map<std::pair<int, int>, Set> split(const Set& set, int guess) const {
    std::map<std::pair<int, int>, Set> parts;
    for (const int secret : set) parts[marks_[guess][secret]].push_back(secret);
    return parts;
  }

  static Bits bits_of(const Set& set) {
    Bits bits = 0;
    for (const int code : set) bits |= Bits{1} << code;
    return bits;
  }

  int least_total(Bits set, int depth) {
    if (depth == 0) return kImpossible;
    if ((set & (set - 1)) == 0) return 1;
    auto& totals = totals_[depth];
    if (const auto known = totals.find(set); known != totals.end()) return known->second;
    int best = kImpossible;
    for (const int guess : all_) {
      const Bits win = Bits{1} << guess;
      if (consistent_ && (set & win) == 0) continue;
      int total = std::popcount(set);
      for (const Bits same_mark : parts_[guess]) {
        const Bits part = set & same_mark & ~win;
        if (part != 0) {
          total += part == set ? kImpossible : least_total(part, std::max(depth - 1, -1));
        }
      }
      best = std::min(best, total);
    }
    return totals[set] = best;
  }

  [[nodiscard]] double badness(const std::string& name, const Set& set, int guess) const {
    double sum = 0;
    for (const auto& [mark, part] : split(set, guess)) {
      const double share = static_cast<double>(part.size()) / static_cast<double>(set.size());
      if (name == "knuth") sum = std::max(sum, share);
      if (name == "most-parts") sum -= 1;
      if (name == "entropy") sum += share * std::log2(share);
      if (name == "expected-size") sum += share * share;
    }
    return sum;
  }

  [[nodiscard]] int follow(const std::string& name, const Set& set) const {
    Set guesses = set;
    if (!consistent_) guesses.insert(guesses.end(), all_.begin(), all_.end());
    int best = set.front();
    double least = badness(name, set, best);
    for (const int guess : set.size() > 1 ? guesses : set) {
      if (badness(name, set, guess) < least - 1e-9) least = badness(name, set, best = guess);
    }
    auto total = static_cast<int>(set.size());
    for (const auto& [mark, part] : split(set, best)) {
      if (part.front() != best) total += follow(name, part);
    }
    return total;
  }

  bool consistent_;
  Set all_;
  Set secrets_;
  std::vector<std::vector<std::pair<int, int>>> marks_;
  std::vector<std::vector<Bits>> parts_;                 // of all codes, for each guess
  std::map<int, std::unordered_map<Bits, int>> totals_;  // by depth
};

}  // namespace croupier::mastermind::naive
