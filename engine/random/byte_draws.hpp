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
  static constexpr std::uint32_t kMaxDeck = 128;
  static constexpr std::uint32_t kMaxHand = 8;

  /// `isa` is not `kScalar`.
  ByteDraws(Stream stream, Isa isa) : stream_(stream), isa_(isa) {}

  /// Goes to a draw of a step. A round is a single step, number 0.
  void seek(Lanes lanes, std::uint32_t step = 0, std::uint32_t draw = 0) {
    lanes_ = lanes;
    step_ = step;
    draw_ = draw;
  }

  [[nodiscard]] std::uint32_t next_draw() const { return draw_; }

  /// Column i of `out` gets the integer below `bounds[i]` that `several` would give, or `rolls`.
  /// Index 0 of a column is the first of the lanes.
  void draw(std::span<const std::uint32_t> bounds, ByteColumns out);

  /// Column i of `out` gets card i of the `hand` that `deal` would give from so many `cards`.
  void deal(std::uint32_t cards, std::size_t hand, ByteColumns out);

 private:
  Pieces pieces_{};
  Stream stream_;
  Isa isa_;
  Lanes lanes_;
  std::uint32_t step_ = 0;
  std::uint32_t draw_ = 0;
};

}  // namespace croupier
