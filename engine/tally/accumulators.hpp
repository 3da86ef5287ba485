#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/tally/tally.hpp"

// What one thread counts into while it plays. `take()` gives the tally, and starts afresh.

namespace croupier {

/// The sums of some magnitudes, of their squares and of their cubes, without rounding.
class PowerSums {
 public:
  void add(std::uint64_t x) {
    ++count_;
    const Uint128 square = Uint128{x} * x;
    const Uint128 low_cube = low(square) * x;
    const Uint128 high_cube = (square >> 64) * x;
    sum_ += x;
    squares_[0] += low(square);
    squares_[1] += square >> 64;
    cubes_[0] += low(low_cube);
    cubes_[1] += (low_cube >> 64) + low(high_cube);
    cubes_[2] += high_cube >> 64;
  }

  /// The tally, without a histogram, of each magnitude times `unit`.
  [[nodiscard]] Tally tally(const Rational& unit) const;

 private:
  static Uint128 low(Uint128 x) { return static_cast<std::uint64_t>(x); }

  std::uint64_t count_ = 0;

  // Digits in base 2^64, with room to put off every carry.
  Uint128 sum_ = 0;
  std::array<Uint128, 2> squares_{};
  std::array<Uint128, 3> cubes_{};
};

/// For a scalar of whole units.
class IntegerAccumulator {
 public:
  void add(std::int64_t value, std::uint64_t count = 1) {
    // A direct-mapped cache of counts: a game has few outcomes, but they may be far apart.
    Slot& slot = slots_[static_cast<std::uint64_t>(value) * kFibonacci >> (64 - kSlotBits)];
    if (slot.value != value) [[unlikely]] {
      evict(slot, value);
    }
    slot.count += count;
  }

  Tally take();

 private:
  static constexpr int kSlotBits = 10;
  static constexpr std::uint64_t kFibonacci = 0x9E3779B97F4A7C15;

  struct Slot {
    std::int64_t value = 0;
    std::uint64_t count = 0;
  };

  void evict(Slot& slot, std::int64_t successor);
  void bank_evicted();

  std::array<Slot, 1 << kSlotBits> slots_{};
  std::unordered_map<std::int64_t, std::uint64_t> evicted_;
  Tally banked_;
  std::array<PowerSums, 2> by_sign_;  // once there are too many values for a histogram
};

/// For a real-valued scalar. Nothing is rounded, so the sums are the same in any order, and a small
/// variance survives a large mean.
class RealAccumulator {
 public:
  /// So that estimates made from the cubes stay finite.
  static constexpr double kMaxMagnitude = 1e100;

  static double checked(double value) {
    if (std::islessequal(std::abs(value), kMaxMagnitude)) [[likely]] {
      return value;
    }
    refuse(value);
  }

  void add(double value) {
    const auto bits = std::bit_cast<std::uint64_t>(checked(value));
    const std::uint64_t binade = bits >> 52;
    if (places_[binade] == 0) [[unlikely]] {
      open(binade);
    }
    const bool is_normal = binade % 2048 != 0;
    sums_[places_[binade] - 1].add(bits % (std::uint64_t{1} << 52) | std::uint64_t{is_normal}
                                                                         << 52);
  }

  Tally take();

 private:
  [[noreturn]] static void refuse(double value);
  void open(std::uint64_t binade);

  // The mantissas of each sign and exponent that has occurred, and its place among them, from 1.
  std::vector<PowerSums> sums_;
  std::array<std::uint16_t, 4096> places_{};
};

/// For a vector of whole units, or a ratio.
class VectorAccumulator {
 public:
  explicit VectorAccumulator(std::size_t size) : sums_(size) {}

  void add(std::span<const std::int64_t> values, std::uint64_t weight = 1);
  Tally take();

 private:
  struct Sums {
    Int128 sum = 0;
    Int128 squares = 0;
    Int128 cubes = 0;
    Int128 weighted = 0;
    Int128 weighted_squares = 0;
    Int128 twice_weighted = 0;
  };

  std::uint64_t samples_ = 0;
  Int128 weight_ = 0;
  Int128 weight_squares_ = 0;
  Int128 weight_cubes_ = 0;
  std::vector<Sums> sums_;
  Tally oversized_;
};

}  // namespace croupier
