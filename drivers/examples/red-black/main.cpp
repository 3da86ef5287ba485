// Turn up cards, winning 1 for a red and losing 1 for a black, and stop at will: a chain with a
// choice. `red-black optimize` prints when to stop, and the gain (OEIS A108883 and A108884).

#include <croupier.hpp>

struct RedBlack {
  int n = 26;

  void describe(croupier::Description& game) {
    game.rule("n", n, "cards of each colour", 1, 1'000'000);
    game.quantity("gain");
  }

  /// The cards that are left.
  struct State {
    int red;
    int black;
    auto operator<=>(const State&) const = default;
  };

  State start() const { return {n, n}; }

  croupier::Step<int> step(State& left, auto& chance, auto& player) const {
    if (left.red + left.black == 0) return croupier::finish();

    const bool is_ahead = left.red < left.black;  // the rule of thumb, for `--set policy=habit`
    if (player.whether("stop", {{"red", left.red}, {"black", left.black}}, is_ahead)) {
      return croupier::finish();
    }
    const int red = chance.pick(std::array{left.black, left.red}) == 1 ? 1 : 0;
    left.red -= red;
    left.black -= 1 - red;
    return croupier::go_on(2 * red - 1);
  }
};

int main(int argc, char** argv) {
  return croupier::run<RedBlack>(argc, argv, "red-black", "stop turning up cards while ahead");
}
