// Keep a uniform real number or draw again: a round with a real-valued outcome. It cannot be
// enumerated, so test Moser's figure for three draws: `cayley-moser simulate --claim gain=89/128`.

#include <croupier.hpp>

struct CayleyMoser {
  std::size_t offers = 2;
  std::vector<double> thresholds;

  void describe(croupier::Description& game) {
    game.rule("offers", offers, "draws that may be refused; one more follows", 0, 1000);

    // By default, keep whatever beats the worth of drawing on.
    for (double worth = 0.5; thresholds.size() < offers; worth = (1 + worth * worth) / 2) {
      thresholds.insert(thresholds.begin(), worth);
    }
    game.rule("thresholds", thresholds, "for each offer, the lowest value to keep", 0, 1);
    game.require(thresholds.size() == offers, "thresholds", "give one for each of the `offers`");
    game.quantity("gain");
  }

  double play(auto& chance) const {
    for (const double threshold : thresholds) {
      const double value = chance.uniform();
      if (value >= threshold) return value;
    }
    return chance.uniform();
  }

  /// What `optimize --method simulation` races: the first threshold, in steps of 1/8.
  std::vector<std::string> candidates() const {
    std::vector<std::string> sets;
    for (int eighths = 0; offers != 0 && eighths <= 8; ++eighths) {
      sets.push_back(fmt::format("thresholds.0={}", eighths / 8.0));
    }
    return sets;
  }
};

int main(int argc, char** argv) {
  return croupier::run<CayleyMoser>(argc, argv, "cayley-moser", "keep a real number or draw again");
}
