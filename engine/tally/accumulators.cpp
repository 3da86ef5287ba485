#include "engine/tally/accumulators.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace croupier {
namespace {

// The cubes of 2^50 samples below this fit in 128 bits.
constexpr std::int64_t kSmallValue = std::int64_t{1} << 25;

Tally tally_of_one_sample(std::span<const std::int64_t> values, const Integer& weight) {
  Tally tally{1, weight, Integer(weight * weight), {}, std::nullopt};
  for (const Integer value : values) {
    tally.entries.push_back(
        {value, Integer(value * value), Integer(value * value * value), Integer(value * weight)});
  }
  return tally;
}

}  // namespace

void IntegerAccumulator::evict(Slot& slot, std::int64_t successor) {
  if (slot.count != 0) evicted_[slot.value] += slot.count;
  slot = {successor, 0};
  if (evicted_.size() > kMaxHistogramValues) bank_evicted();
}

void IntegerAccumulator::bank_evicted() {
  banked_ += Tally::of(Histogram(evicted_.begin(), evicted_.end()));
  evicted_.clear();
}

Tally IntegerAccumulator::take() {
  for (Slot& slot : slots_) {
    if (slot.count != 0) evict(slot, slot.value);
  }
  bank_evicted();
  return std::exchange(banked_, {});
}

Rational ExactSum::take() {
  Integer total;
  for (std::size_t exponent = 0; exponent < by_exponent_.size(); ++exponent) {
    const Int128 sum = std::exchange(by_exponent_[exponent], 0);
    // Subnormals, with exponent 0, have the scale of exponent 1.
    if (sum != 0) total += to_integer(sum) << std::max<std::size_t>(exponent, 1);
  }
  return Rational(total) >> 1075;
}

void RealAccumulator::refuse(double value) {
  throw std::range_error(
      fmt::format("the rules gave {}; an outcome must be a number within ±1e100", value));
}

Tally RealAccumulator::take() {
  const std::uint64_t samples = std::exchange(samples_, 0);
  const Rational sum = sum_.take();
  return {samples, samples, samples, {{sum, squares_.take(), cubes_.take(), sum}}, std::nullopt};
}

void VectorAccumulator::add(std::span<const std::int64_t> values, std::uint64_t weight) {
  const auto is_small = [](std::int64_t x) { return x > -kSmallValue && x < kSmallValue; };
  if (weight >= kSmallValue || !std::ranges::all_of(values, is_small)) {
    oversized_ += tally_of_one_sample(values, weight);
    return;
  }
  const auto small_weight = static_cast<std::int64_t>(weight);
  ++samples_;
  weight_ += small_weight;
  weight_squares_ += small_weight * small_weight;
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    const std::int64_t value = values[i];
    sums_[i].sum += value;
    sums_[i].squares += value * value;
    sums_[i].cubes += Int128{value * value} * value;
    sums_[i].weighted += value * small_weight;
  }
}

Tally VectorAccumulator::take() {
  Tally tally{std::exchange(samples_, 0),
              to_integer(std::exchange(weight_, 0)),
              to_integer(std::exchange(weight_squares_, 0)),
              {},
              std::nullopt};
  for (Sums& sums : sums_) {
    tally.entries.push_back({to_integer(sums.sum), to_integer(sums.squares), to_integer(sums.cubes),
                             to_integer(sums.weighted)});
    sums = {};
  }
  tally += std::exchange(oversized_, {});
  return tally;
}

}  // namespace croupier
