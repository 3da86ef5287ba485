#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// How bounded integers are cut from 16-bit pieces. Part of the stream layout.
//
// A piece is a binary fraction. Times a bound, its whole part is a digit and the rest is the next
// fraction, so one piece yields several small digits: a pack. The pack is exactly uniform once the
// pieces whose last fraction is below 2^16 mod (product of the bounds) are rejected (Lemire 2019;
// Brackett-Rozinsky and Lemire 2024).

namespace croupier {

/// The largest bound that is drawn from a single piece.
inline constexpr std::uint32_t kMaxNarrowBound = 1 << 14;

/// How many of the 2^16 pieces each narrow bound rejects. A table, to keep division out of draws.
inline constexpr auto kRejectedPieces = [] {
  std::array<std::uint16_t, kMaxNarrowBound + 1> table{};
  std::uint16_t* rejected = table.data();
  for (std::uint32_t bound = 1; bound <= kMaxNarrowBound; ++bound) {
    rejected[bound] = static_cast<std::uint16_t>(0x10000 % bound);
  }
  return table;
}();

constexpr bool accepts(std::uint32_t narrow_bound, std::uint32_t piece) {
  return ((piece * narrow_bound) & 0xFFFF) >= kRejectedPieces[narrow_bound];
}

/// Takes the next digit off an accepted piece.
constexpr std::uint32_t take_digit(std::uint32_t& fraction, std::uint32_t bound) {
  const std::uint32_t product = fraction * bound;
  fraction = product & 0xFFFF;
  return product >> 16;
}

/// Consecutive bounded integers that share one draw.
struct Pack {
  std::size_t digits;
  std::uint32_t product;
};

/// The pack that starts a series of `count` bounds, where `bound_at(i)` gives each. It grows while
/// fewer than one piece in 32 is rejected: past that, retries cost more than a fresh draw.
template <class BoundAt>
[[gnu::always_inline]] constexpr Pack first_pack(std::size_t count, BoundAt bound_at) {
  Pack pack{1, bound_at(0)};
#pragma GCC unroll 4
  for (; pack.digits < count; ++pack.digits) {
    const std::uint64_t grown = std::uint64_t{pack.product} * bound_at(pack.digits);
    if (grown == 0 || grown > kMaxNarrowBound || kRejectedPieces[grown] >= 0x10000 / 32) break;
    pack.product = static_cast<std::uint32_t>(grown);
  }
  return pack;
}

}  // namespace croupier
