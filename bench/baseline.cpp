#include "bench/baseline.hpp"

#include <pcg_random.hpp>

#include <array>

// The loops that a careful user writes without an engine: one pcg32, and Lemire's unbiased bounded
// integers. Every published ratio is against them, so they must not change.

namespace croupier::bench {
namespace {

// clang-format off
// NOLINTBEGIN
inline std::uint32_t below(pcg32& rng, std::uint32_t bound) {
  std::uint64_t product = std::uint64_t{rng()} * bound;
  if (static_cast<std::uint32_t>(product) < bound) {
    const std::uint32_t reject = -bound % bound;
    while (static_cast<std::uint32_t>(product) < reject) product = std::uint64_t{rng()} * bound;
  }
  return static_cast<std::uint32_t>(product >> 32);
}

// Gain of one four-card hand from 32 cards. The number of equal-rank pairs names the hand.
struct Cards {
  int operator()(pcg32& rng) const {
    static constexpr std::array<int, 7> kGainByPairs{-10, 3, 45, 50, 0, 0, 5082};
    std::array<std::uint32_t, 4> rank{};
    std::uint32_t dealt = 0;
    for (auto& r : rank) {
      std::uint32_t card = 0;
      do card = below(rng, 32); while ((dealt >> card) & 1U);
      dealt |= 1U << card;
      r = card % 8;
    }
    return kGainByPairs[(rank[0] == rank[1]) + (rank[0] == rank[2]) + (rank[0] == rank[3]) +
                        (rank[1] == rank[2]) + (rank[1] == rank[3]) + (rank[2] == rank[3])];
  }
};

// Gain of one four-draw game under the thresholds 8, 8, 7, 6.
struct Draws {
  int operator()(pcg32& rng) const {
    for (const std::uint32_t keep : {8U, 8U, 7U, 6U}) {
      const std::uint32_t value = below(rng, 10) + 1;
      if (value >= keep) return static_cast<int>(value);
    }
    return static_cast<int>(below(rng, 10) + 1);
  }
};

// Points of the player who answers a random die with the next one, over twelve throws.
struct Dice {
  int operator()(pcg32& rng) const {
    static constexpr int kFaces[4][6]{
        {0, 0, 4, 4, 4, 4}, {1, 1, 1, 5, 5, 5}, {2, 2, 2, 2, 6, 6}, {3, 3, 3, 3, 3, 3}};
    const std::uint32_t theirs = below(rng, 4);
    const std::uint32_t mine = (theirs + 1) % 4;
    int points = 0;
    for (int i = 0; i < 12; ++i) points += kFaces[mine][below(rng, 6)] > kFaces[theirs][below(rng, 6)];
    return points;
  }
};

// One Monopoly turn on the Italian board with both decks, paying to leave jail.
class Monopoly {
 public:
  int operator()(pcg32& rng) {
    for (int doubles = 0;;) {
      const int a = static_cast<int>(below(rng, 6));
      const int b = static_cast<int>(below(rng, 6));
      const bool speeding = a == b && ++doubles == 3;
      const int reached = speeding ? kJailed : resolve((square_ + a + b + 2) % 40, rng);
      square_ = reached == kJailed ? kJail : reached;
      ++visits_[square_];
      if (reached == kJailed || a != b) return 0;
    }
  }

  [[nodiscard]] double jail_share() const {
    std::int64_t rolls = 0;
    for (const auto count : visits_) rolls += count;
    return static_cast<double>(visits_[kJail]) / static_cast<double>(rolls);
  }

 private:
  static constexpr int kJail = 10;
  static constexpr int kJailed = -1;

  static int resolve(int square, pcg32& rng) {
    if (square == 30) return kJailed;
    if (square == 7 || square == 22 || square == 36) {
      static constexpr std::array kTargets{kJailed, 0, 11, 24, 25, 39};
      const std::uint32_t card = below(rng, 16);
      if (card < kTargets.size()) return kTargets[card];
      if (card == kTargets.size()) square -= 3;
    }
    if (square == 2 || square == 17 || square == 33) {
      static constexpr std::array kTargets{kJailed, 0, 1};
      const std::uint32_t card = below(rng, 16);
      if (card < kTargets.size()) return kTargets[card];
    }
    return square;
  }

  int square_ = 0;
  std::array<std::int64_t, 40> visits_{};
};
// NOLINTEND
// clang-format on

template <class Game>
double estimate(std::uint64_t stream, std::int64_t trials) {
  pcg32 rng(42, stream);
  Game game;
  std::int64_t total = 0;
  for (std::int64_t i = 0; i < trials; ++i) total += game(rng);
  if constexpr (requires { game.jail_share(); }) {
    return game.jail_share();
  } else {
    return static_cast<double>(total) / static_cast<double>(trials);
  }
}

}  // namespace

const std::array<BaselineLoop, 4> kBaselineLoops{{
    {"cards", estimate<Cards>},
    {"draws", estimate<Draws>},
    {"dice", estimate<Dice>},
    {"monopoly", estimate<Monopoly>},
}};

}  // namespace croupier::bench
