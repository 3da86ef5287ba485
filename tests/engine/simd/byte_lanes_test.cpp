#include "engine/simd/byte_lanes.hpp"

#include <algorithm>
#include <pcg_random.hpp>

#include "tests/catch.hpp"

namespace croupier {
namespace {

TEST_CASE("instruction sets go by their names, scalar first") {
  CHECK(available_isas().front() == Isa::kScalar);
  CHECK(std::ranges::is_sorted(available_isas()));
  for (std::size_t i = 0; i < kIsaCount; ++i) {
    CHECK(parse_isa(isa_name(static_cast<Isa>(i))) == static_cast<Isa>(i));
  }
  CHECK(isa_name(Isa::kAvx512) == "avx512");
  CHECK_FALSE(parse_isa("avx"));
}

#ifdef __x86_64__
TEST_CASE("the instruction sets of this processor are found, so that tests run on each") {
  const auto has = [](Isa isa) { return std::ranges::count(available_isas(), isa) == 1; };
  CHECK(has(Isa::kAvx2) == (__builtin_cpu_supports("avx2") != 0));
  CHECK(has(Isa::kAvx512) == (__builtin_cpu_supports("avx512bw") != 0));
  CHECK_FALSE(has(Isa::kNeon));
}
#endif

TEST_CASE("columns are aligned, padded to whole vectors, and apart") {
  for (const std::size_t lanes : {1, 64, 65, 4096}) {
    ByteTable table(3, lanes);
    CHECK(reinterpret_cast<std::uintptr_t>(table[1]) % kWidestVector == 0);
    CHECK(table.columns().stride >= (lanes + kWidestVector - 1) / kWidestVector * kWidestVector);
    CHECK(table.columns().from(1)[1] == table[2]);
  }
}

TEST_CASE("every target counts bytes as a plain loop does") {
  pcg32 noise(1);
  ByteTable table(1, 5000);
  for (const std::uint32_t values : {1, 2, 3, 8, 9, 10, 15, 16, 17, 32, 33, 64, 65, 256}) {
    // A column of one value fills the narrow counters soonest.
    for (const std::uint32_t only : {values, 0U, values / 2, values - 1}) {
      for (std::size_t lane = 0; lane < 5000; ++lane) {
        table[0][lane] = static_cast<std::uint8_t>(only == values ? noise(values) : only);
      }
      for (const std::size_t lanes : {0, 1, 63, 64, 960, 1025, 4999}) {
        std::vector<std::uint64_t> expected(values, 7);
        for (std::size_t lane = 0; lane < lanes; ++lane) ++expected[table[0][lane]];
        for (const Isa isa : std::span(available_isas()).subspan(1)) {
          std::vector<std::uint64_t> counts(values, 7);
          count_bytes(isa, table[0], lanes, counts);
          CAPTURE(isa_name(isa), values, only, lanes);
          REQUIRE(counts == expected);
        }
      }
    }
  }
}

TEST_CASE("every target sums what each lane's bytes are worth") {
  const std::vector<std::int64_t> worths{-10, 3, std::int64_t{1} << 52};
  for (const Isa isa : std::span(available_isas()).subspan(1)) {
    pcg32 noise(1);
    ByteTable table(1, 131);
    ByteTable counts(worths.size(), 131);
    std::vector<std::int64_t> expected(131);
    std::vector<std::int64_t> totals(131);
    for (const int calls : {255, 2}) {
      for (int call = 0; call < calls; ++call) {
        for (std::uint32_t lane = 0; lane < 131; ++lane) {
          table[0][lane] = static_cast<std::uint8_t>(noise(1 + lane % 3));
          expected[lane] += worths[table[0][lane]];
        }
        count_bytes_by_lane(isa, table[0], 131, worths.size(), counts.columns());
      }
      for (std::size_t i = 0; i < worths.size(); ++i) {
        cash_counts(isa, counts[i], worths[i], totals);
      }
      CAPTURE(isa_name(isa));
      CHECK(totals == expected);
    }
  }
}

}  // namespace
}  // namespace croupier
