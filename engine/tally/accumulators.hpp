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
};

/// A sum of doubles without rounding, and so the same in any order.
class ExactSum {
 public:
  void add(double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const std::uint64_t exponent = bits >> 52 & 0x7FF;
    const auto mantissa = static_cast<std::int64_t>((bits & ((std::uint64_t{1} << 52) - 1)) |
                                                    std::uint64_t{exponent != 0} << 52);
    by_exponent_[exponent] += bits >> 63 != 0 ? -mantissa : mantissa;
  }

  Rational take();

 private:
  std::vector<Int128> by_exponent_ = std::vector<Int128>(2048);
};

/// For a real-valued scalar.
class RealAccumulator {
 public:
  /// Cubes must stay finite.
  static constexpr double kMaxMagnitude = 1e100;

  static double checked(double value) {
    if (std::islessequal(std::abs(value), kMaxMagnitude)) [[likely]] {
      return value;
    }
    refuse(value);
  }

  void add(double value) {
    sum_.add(checked(value));
    ++samples_;
    squares_.add(value * value);
    cubes_.add(value * value * value);
  }

  Tally take();

 private:
  [[noreturn]] static void refuse(double value);

  std::uint64_t samples_ = 0;
  ExactSum sum_;
  ExactSum squares_;
  ExactSum cubes_;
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
