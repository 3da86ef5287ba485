// The pass line at craps: a chain that ends. `craps exact` gives 244/495.

#include <croupier.hpp>

struct Craps {
  using State = int;  // the point, or 0 before there is one

  void describe(croupier::Description& game) { game.quantity("win"); }

  croupier::Step<bool> step(State& point, auto& chance) const {
    const int roll = croupier::roll(chance, 2);
    if (point == 0) {
      if (roll == 7 || roll == 11) return croupier::finish(true);
      if (roll == 2 || roll == 3 || roll == 12) return croupier::finish(false);
      point = roll;
    } else if (roll == point || roll == 7) {
      return croupier::finish(roll == point);
    }
    return croupier::go_on();
  }
};

int main(int argc, char** argv) { return croupier::run<Craps>(argc, argv, "craps", "pass line"); }
