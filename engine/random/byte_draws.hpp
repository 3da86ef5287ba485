#pragma once

#include <cstdint>
#include <span>

#include "engine/random/column.hpp"
#include "engine/simd/byte_lanes.hpp"

namespace croupier {

/// The draw pass of a tuned kernel: for many lanes at once, the integers that Chance gives one
/// lane at a time.
class ByteDraws {
 public:
  static constexpr std::uint32_t kMaxBound = 256;

  /// `isa` is not `kScalar`.
  ByteDraws(Stream stream, Isa isa) : stream_(stream), isa_(isa) {}

  /// Goes to the first draw of a step. A round is a single step, number 0.
  void seek(Lanes lanes, std::uint32_t step = 0) {
    lanes_ = lanes;
    step_ = step;
    draw_ = 0;
  }

  /// Column i of `out` gets the integer below `bounds[i]` that `several` would give, or `rolls`, or
  /// `deal` before it turns places into cards. Index 0 of a column is the first of the lanes.
  void draw(std::span<const std::uint32_t> bounds, ByteColumns out);

 private:
  Pieces pieces_{};
  Stream stream_;
  Isa isa_;
  Lanes lanes_;
  std::uint32_t step_ = 0;
  std::uint32_t draw_ = 0;
};

}  // namespace croupier
