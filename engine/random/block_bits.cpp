#include "engine/random/block_bits.hpp"

#include <limits>
#include <stdexcept>

#include "engine/core/rational.hpp"

namespace croupier {
namespace {

// These bound the memory of a long trial, at 1 MB and 3 MB a thread.
constexpr std::uint32_t kMaxFilledColumns = 128;
constexpr std::size_t kMaxKeyedColumns = 1 << 16;

// A column pays for itself once about one lane in 16 reads it, and then one of the first few does.
constexpr std::uint32_t kEarlyLanes = 32;

}  // namespace

void BlockBits::seek(Lanes lanes, std::uint32_t step) {
  lanes_ = lanes;
  step_ = step;
  filled_ = 0;
  columns_.clear();
}

const Column& BlockBits::column(std::uint32_t draw) {
  if (draw < columns_.size() && draw < kMaxKeyedColumns) return columns_[draw];
  // The counter would wrap round to the draws that the trial began with.
  if (draw == std::numeric_limits<std::uint32_t>::max()) {
    throw std::length_error("the rules made 2^32 draws without ending");
  }
  if (draw >= kMaxKeyedColumns && columns_.size() > kMaxKeyedColumns) columns_.pop_back();
  while (columns_.size() < draw && columns_.size() < kMaxKeyedColumns) {
    columns_.emplace_back(stream_, lanes_.block, step_,
                          static_cast<std::uint32_t>(columns_.size()));
  }
  return columns_.emplace_back(stream_, lanes_.block, step_, draw);
}

std::uint32_t BlockBits::unfilled_piece(std::uint32_t lane, std::uint32_t draw) {
  const bool worth_filling = draw == filled_ && draw < kMaxFilledColumns &&
                             lanes_.count > kEarlyLanes && lane - lanes_.first < kEarlyLanes;
  if (!worth_filling) return piece(lane, draw, 0);
  if (cache_.size() == draw) cache_.emplace_back();
  column(draw).fill(isa_, lanes_, 1, cache_[draw]);
  ++filled_;
  return cache_[draw].lane[lane];
}

std::uint32_t BlockBits::piece(std::uint32_t lane, std::uint32_t draw, std::uint32_t index) {
  return column(draw).piece(lane, index);
}

std::uint32_t BlockBits::retry(std::uint32_t lane, std::uint32_t draw, std::uint32_t bound) {
  return column(draw).accepted_piece(lane, bound, 1);
}

std::uint64_t BlockBits::wide_draw(std::uint32_t lane, std::uint32_t draw, std::uint64_t bound) {
  if (bound == 0) throw std::invalid_argument("the rules asked for an integer below 0");
  const std::uint32_t width = bound <= std::uint64_t{1} << 30 ? 32 : 64;
  const Uint128 range = Uint128{1} << width;
  for (std::uint32_t index = 0;;) {
    // Most significant piece first, so that a draw means much the same under any bound.
    std::uint64_t bits = 0;
    for (std::uint32_t have = 0; have < width; have += 16, ++index) {
      bits = bits << 16 | (index == 0 ? first_piece(lane, draw) : piece(lane, draw, index));
    }
    const Uint128 product = Uint128{bits} * bound;
    const Uint128 rest = product & (range - 1);
    if (rest >= bound || rest >= range % bound) return static_cast<std::uint64_t>(product >> width);
  }
}

}  // namespace croupier
