#if __has_include(<Random123/philox.h>)
#include <Random123/philox.h>
#endif

#include "engine/random/layout.hpp"
#include "engine/random/readout.hpp"
#include "tests/catch.hpp"
#include "tests/engine/random/reference.hpp"

namespace croupier {
namespace {

TEST_CASE("Philox gives the 10,000th value that C++26 asks of std::philox4x32") {
  constexpr std::uint64_t kDefaultSeed = 20111115;
  CHECK(philox::encrypt({9999 / 4, 0, 0, 0}, kDefaultSeed)[9999 % 4] == 1955073260);
}

#if __has_include(<Random123/philox.h>)
TEST_CASE("Philox is Random123's") {
  pcg32 noise(1);
  for (int i = 0; i < 1000; ++i) {
    const auto word = [&] { return i == 0 ? 0 : i == 1 ? UINT32_MAX : noise(); };
    const philox4x32_ctr_t counter{{word(), word(), word(), word()}};
    const philox4x32_key_t key{{word(), word()}};
    const philox4x32_ctr_t theirs = philox4x32_R(10, counter, key);
    REQUIRE(philox::encrypt({counter[0], counter[1], counter[2], counter[3]},
                            key[0] | std::uint64_t{key[1]} << 32) ==
            philox::Words{theirs[0], theirs[1], theirs[2], theirs[3]});
  }
}
#endif

TEST_CASE("every row of a column is pcg-cpp's or Philox's own output, on every target") {
  for (const Generator generator : kGenerators) {
    for (const std::uint32_t index : {0, 1, 3, 40}) {
      const Stream stream{generator, 0x0123456789ABCDEF};
      const std::uint64_t block = kMaxTrials / kBlockLanes - index;
      const Column column(stream, block, 9, 70'000);
      std::vector<std::uint32_t> expected;
      std::vector<std::uint32_t> singly;
      for (std::uint32_t lane = 0; lane < kBlockLanes; ++lane) {
        expected.push_back(reference::Draws{stream, block * 4096 + lane, 9, 70'000}.piece(index));
        singly.push_back(column.piece(lane, index));
      }
      CAPTURE(generator_name(generator), index);
      CHECK(singly == expected);
      for (const Isa isa : available_isas()) {
        Pieces pieces{};
        column.fill_row(isa, {}, index, pieces);
        CAPTURE(isa_name(isa));
        CHECK(std::equal(expected.begin(), expected.end(), pieces.lane));
      }
    }
  }
}

TEST_CASE("a readout takes its words in the order that it names") {
  using Order = Readout::Order;
  for (const Generator generator : kGenerators) {
    const auto expected = [&](Order order, std::uint32_t n, std::uint64_t half) {
      const Stream stream{generator, 5};
      switch (order) {
        case Order::kTrials: return reference::Draws{stream, 2 * n + half}.piece(0);
        case Order::kDraws: return reference::Draws{stream, half, 0, n}.piece(0);
        case Order::kSeeds: return reference::Draws{{generator, 5 + n}, half}.piece(0);
        case Order::kPairs:
          return reference::Draws{stream, n / 2 * 2 + half, 0, n / 4096 + n % 2}.piece(0);
        default: return reference::Draws{stream, n / 4 * 2 + half}.piece(n % 4);
      }
    };
    for (std::size_t i = 0; i < Readout::kOrderNames.size(); ++i) {
      const auto order = static_cast<Order>(i);
      Readout readout({generator, 5}, order, best_isa());
      std::uint32_t n = 0;
      int wrong = 0;
      for (int batch = 0; batch < 3; ++batch) {
        for (const std::uint32_t word : readout.next()) {
          wrong += word == expected(order, n, 0) + (expected(order, n, 1) << 16) ? 0 : 1;
          ++n;
        }
      }
      CAPTURE(generator_name(generator), Readout::kOrderNames[i]);
      CHECK(n >= 6144);
      CHECK(wrong == 0);
    }
  }
}

}  // namespace
}  // namespace croupier
