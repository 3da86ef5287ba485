#include "tests/kernels/mastermind/helpers.hpp"

namespace croupier::mastermind {
namespace {

const Sets kHeuristics{"knuth", "most-parts", "entropy", "expected-size", "first-consistent"};

Sets heuristic_results(const char* preset) {
  Sets results;
  for (const std::string& name : kHeuristics) {
    results.push_back(total_and_worst(exact_of(*make({"strategy=" + name}, preset))));
  }
  return results;
}

}  // namespace

TEST_CASE("the heuristics reach their published totals") {
  CHECK(heuristic_results("mastermind") == Sets{"5801/5", "5668/6", "5722/6", "5696/6", "7471/9"});
  CHECK(heuristic_results("mastermind-7") ==
        Sets{"11610/6", "11383/6", "11373/6", "11403/6", "15541/10"});
}

TEST_CASE("Knuth's strategy at 5 pegs and 8 colours") {
  // The published figure opens with 00112, which leaves up to 7105 secrets; 00123 leaves 7051.
  CHECK(total_and_worst(exact_of(*make({"pegs=5", "colors=8", "opening=00112"}))) == "183775/7");
  CHECK(exact_of(*make({"pegs=5", "colors=8"})).strategy["opening"].dump() == "[0,0,1,2,3]");
}

TEST_CASE("the distribution counts every secret, and a win depends on the turns") {
  const Solution solution = exact_of(*make({"turns=4"}));
  const ExactValue& guesses = solution.quantities.at("guesses");
  CHECK(guesses.mean.at(0) == fraction(5801, 1296));
  CHECK(guesses.distribution.at(5) == fraction(694, 1296));
  CHECK(solution.quantities.at("win").mean.at(0) == fraction(1 + 6 + 62 + 533, 1296));
}

TEST_CASE("the heuristics agree with plain ones on small games") {
  check_property(40, [] {
    const naive::Game game = pick_game(pick(0, 7) == 0 ? 350 : 100);
    const std::string& name = kHeuristics[pick(0, 4)];
    Sets sets = sets_of(game);
    sets.push_back("strategy=" + name);
    RC_ASSERT(exact_of(*make(sets)).strategy["total"].get<int>() ==
              naive::Solver(game).heuristic_total(name));
  });
}

TEST_CASE("a simulation agrees with its own strategy, and not with another") {
  const auto optimal = make({"turns=4"}, "mastermind-optimal");
  CHECK(verdict_after(*optimal, 200'000) == "agrees");
  CHECK(verdict_on(*optimal, tallies_of(*make({"turns=4"}), {0, 200'000})) == "disagrees");
  CHECK(verdict_after(*make({}, "bulls-and-cows"), 100'000) == "agrees");
}

TEST_CASE("games played side by side tally as they do one by one") {
  CHECK(kernel_mismatch(*make({"turns=4"})).empty());
  CHECK(kernel_mismatch(*make({"pegs=5", "colors=7", "strategy=first-consistent"})).empty());
  check_property(10, [] {
    Sets sets = sets_of(pick_game(200));
    sets.push_back(fmt::format("turns={}", pick(1, 6)));
    RC_ASSERT(kernel_mismatch(*make(sets)).empty());
  });
}

TEST_CASE("random-consistent is simulated, and has no exact answer") {
  constexpr int kTrials = 100'000;
  const naive::Game game{3, 4};
  Sets sets = sets_of(game);
  sets.emplace_back("strategy=random-consistent");
  const auto random = make(sets);
  const Moments sums = tallies_of(*random, {0, kTrials}).at(0).entries.at(0);
  const double mean = to_double(sums.sum) / kTrials;
  const double error = std::sqrt((to_double(sums.squares) / kTrials - mean * mean) / kTrials);
  CHECK(mean == Approx(naive::Solver(game).random_total() / 64).margin(5 * error));
  CHECK_THAT(refusal_of<OutOfReach>([&] { exact_of(*random); }),
             ContainsSubstring("only be simulated"));
}

TEST_CASE("a heuristic that goes past max_depth says so") {
  CHECK(exact_of(*make({"max_depth=5"})).notes.empty());
  CHECK_THAT(exact_of(*make({"max_depth=4"})).notes.at(0), ContainsSubstring("may need 5 guesses"));
}

TEST_CASE("a replay names the secret, and each guess with its mark") {
  const std::string text = replay_of(*make({"exclude=[[0,0,1,1]]"}), 1'000'000'000'000);
  CHECK_THAT(replay_of(*make({"strategy=random-consistent", "opening=5432"}), 7),
             ContainsSubstring("Guess 1 is 5432: "));
  CHECK_THAT(text, ContainsSubstring("The secret is "));
  CHECK_THAT(text, ContainsSubstring("Guess 2 is "));
  CHECK_THAT(text, ContainsSubstring("4 black, 0 white.\nFound with guess "));
}

}  // namespace croupier::mastermind
