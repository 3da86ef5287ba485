#include "kernels/matches/heaps.hpp"

#include <set>

#include "tests/kernels/matches/helpers.hpp"

namespace croupier::matches {
namespace {

TEST_CASE("with 1, 2 or 3 to take, the multiples of four are lost") {
  const Solution best = optimum_of(*make());
  CHECK(best.strategy.dump() == R"({"losing":[0,4,8,12],"period":4,"period_start":0,)"
                                R"("moves":[null,1,2,3,null,1,2,3,null,1,2,3,null,1,2,3]})");
  CHECK(best.quantities.at("wins").mean.at(0) == 30);
  CHECK(optimum_of(*make({"misere=true"})).strategy["losing"] == Json{1, 5, 9, 13});
}

TEST_CASE("a period is found even if it is longer than the heap") {
  const Json strategy = optimum_of(*make({"take=2,5,7", "heap=3"})).strategy;
  CHECK(strategy["losing"] == Json{0, 1});
  CHECK(strategy["period"] == 22);
  CHECK(find_period({{1'000'000}}, StopFlag::never()) == Period{2'000'000, 0});
}

TEST_CASE("a heap of a million is solved") {
  const Solution best = optimum_of(*make({"heap=1e6"}));
  CHECK(best.strategy["losing"].size() == 250'001);
  CHECK(best.strategy["losing"].back() == 1'000'000);
  CHECK(best.strategy["moves"][999'999] == 3);
  CHECK(exact_of(*make({"heap=999999", "computer=perfect"})).quantities.at("wins").mean.at(0) ==
        30);
}

TEST_CASE("the sieve and the period agree with the definition") {
  check_property(300, [] {
    const std::vector<int> picked = pick_list(1, 4, 1, 12);
    const std::set<int> take(picked.begin(), picked.end());
    const Moves moves{{take.begin(), take.end()}, pick(0, 1) == 1};
    constexpr int kSizes = 600;
    const Heaps heaps(moves, kSizes - 1);
    std::vector<bool> lost;
    for (int heap = 0; heap < kSizes; ++heap) {
      const auto wins =
          std::ranges::find_if(take, [&](int n) { return n <= heap && lost[heap - n]; });
      lost.push_back(heap < *take.begin() ? !moves.misere : wins == take.end());
      RC_ASSERT(heaps.is_lost(heap) == lost.back());
      RC_ASSERT(heaps.winning_move(heap) ==
                (wins == take.end() ? kNoMove : std::distance(take.begin(), wins)));
    }
    const auto repeats = [&](std::uint32_t length, std::uint32_t start) {
      return std::equal(lost.begin() + start + length, lost.end(), lost.begin() + start);
    };
    const Period period = find_period(moves, StopFlag::never()).value();
    RC_ASSERT(repeats(period.length, period.start));
    if (period.start > 0) RC_ASSERT_FALSE(repeats(period.length, period.start - 1));
    for (std::uint32_t shorter = 1; shorter < period.length; ++shorter) {
      RC_ASSERT_FALSE(repeats(shorter, kSizes / 2));
    }
  });
}

}  // namespace
}  // namespace croupier::matches
