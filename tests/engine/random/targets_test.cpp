#include "engine/random/byte_draws.hpp"
#include "tests/catch.hpp"
#include "tests/engine/random/reference.hpp"

namespace croupier {
namespace {

// A whole block, a single lane, and stretches of one, two and three groups.
const std::vector<Lanes> kStretches{
    {3, 0, kBlockLanes}, {0, 4095, 1}, {1, 5, 63}, {1 << 20, 100, 129}, {2, 3583, 256}};

TEST_CASE("every target retries the pieces that a bound rejects") {
  // These reject none, 1, 4, 536 and 13,104 of the 65,536 pieces.
  const std::uint32_t bound = GENERATE(as<std::uint32_t>{}, 16384, 3, 6, 1000, 13108);
  for (const Generator generator : kGenerators) {
    int retried = 0;
    int most_retries = 0;
    const auto check = [&](Lanes lanes) {
      std::vector<std::uint64_t> expected;
      for (std::uint32_t lane = lanes.first; lane < lanes.end(); ++lane) {
        reference::Draws plain{{generator, 1}, lanes.sample(lane), 2, 5};
        expected.push_back(plain.below(bound));
        retried += plain.retries;
        most_retries = std::max(most_retries, plain.retries);
      }
      const Column column({generator, 1}, lanes.block, 2, 5);
      for (const Isa isa : available_isas()) {
        Pieces pieces{};
        column.fill(isa, lanes, bound, pieces);
        int wrong = 0;
        for (std::uint32_t i = 0; i < lanes.count; ++i) {
          const std::uint16_t piece = pieces.lane[lanes.first + i];
          wrong += piece * bound >> 16 == expected[i] &&
                           piece == column.accepted_piece(lanes.first + i, bound)
                       ? 0
                       : 1;
        }
        CAPTURE(generator_name(generator), isa_name(isa), bound, lanes.block, lanes.first);
        CHECK(wrong == 0);
      }
    };
    for (const Lanes lanes : kStretches) check(lanes);
    // On until even the rarest retry has happened.
    for (std::uint64_t block = 4; block < 1000; ++block) {
      if (bound == 16384 || retried > 0) break;
      check({block});
    }
    CHECK((retried > 0) == (bound != 16384));
    if (bound == 13108) CHECK(most_retries >= 4);
  }
}

/// Holds the columns that `fill(draws, columns)` makes to what `plain(reference)` gives each lane.
template <class Fill, class Plain>
void check_byte_columns(std::size_t columns, Fill fill, Plain plain) {
  for (const Generator generator : kGenerators) {
    for (const Lanes lanes : kStretches) {
      std::vector<std::vector<std::uint32_t>> expected;
      std::uint32_t next_draw = 0;
      for (std::uint32_t lane = lanes.first; lane < lanes.end(); ++lane) {
        reference::Draws draws{{generator, 9}, lanes.sample(lane), 4, 2};
        expected.push_back(plain(draws));
        next_draw = draws.draw;
      }
      for (const Isa isa : std::span(available_isas()).subspan(1)) {
        ByteTable table(columns, lanes.count);
        ByteDraws draws({generator, 9}, isa);
        draws.seek(lanes, 4, 2);
        fill(draws, table.columns());
        int wrong = 0;
        for (std::size_t lane = 0; lane < lanes.count; ++lane) {
          for (std::size_t i = 0; i < columns; ++i) {
            wrong += table[i][lane] == expected[lane][i] ? 0 : 1;
          }
        }
        CAPTURE(generator_name(generator), isa_name(isa), lanes.first);
        CHECK(wrong == 0);
        CHECK(draws.next_draw() == next_draw);
      }
    }
  }
}

TEST_CASE("every target cuts packs into the bytes of the layout") {
  using Bounds = std::vector<std::uint32_t>;
  for (const Bounds& bounds :
       {Bounds{256, 255, 1, 64}, Bounds(5, 10), Bounds(13, 6), Bounds(31, 2)}) {
    CAPTURE(bounds);
    check_byte_columns(
        bounds.size(), [&](ByteDraws& draws, ByteColumns out) { draws.draw(bounds, out); },
        [&](reference::Draws& draws) { return draws.several(bounds); });
  }
}

TEST_CASE("every target deals the hands of the layout") {
  for (std::uint32_t hand = 1; hand <= ByteDraws::kMaxHand; ++hand) {
    const std::uint32_t cards = hand % 2 == 0 ? ByteDraws::kMaxDeck : hand;
    CAPTURE(cards, hand);
    check_byte_columns(
        hand, [&](ByteDraws& draws, ByteColumns out) { draws.deal(cards, hand, out); },
        [&](reference::Draws& draws) { return draws.deal(cards, hand); });
  }
}

}  // namespace
}  // namespace croupier
