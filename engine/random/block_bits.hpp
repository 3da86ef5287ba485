#pragma once

#include <cstdint>
#include <vector>

#include "engine/random/column.hpp"

namespace croupier {

/// Serves the pieces of one step of some lanes to plain rules, which ask lane by lane. Columns
/// that most lanes use are made whole, by the vector code; the others are computed piece by piece.
class BlockBits {
 public:
  BlockBits(Stream stream, Isa isa) : stream_(stream), isa_(isa) {}

  /// A round is a single step, number 0.
  void seek(Lanes lanes, std::uint32_t step);

  std::uint32_t first_piece(std::uint32_t lane, std::uint32_t draw) {
    if (draw < filled_) [[likely]] {
      return cache_[draw].lane[lane];
    }
    return unfilled_piece(lane, draw);
  }

  std::uint32_t piece(std::uint32_t lane, std::uint32_t draw, std::uint32_t index);

  /// What replaces a first piece that the narrow `bound` rejects.
  std::uint32_t retry(std::uint32_t lane, std::uint32_t draw, std::uint32_t bound);

  /// An integer below a bound that is too large for one piece. Refuses a bound of 0.
  std::uint64_t wide_draw(std::uint32_t lane, std::uint32_t draw, std::uint64_t bound);

 private:
  std::uint32_t unfilled_piece(std::uint32_t lane, std::uint32_t draw);
  const Column& column(std::uint32_t draw);

  Stream stream_;
  Isa isa_;
  Lanes lanes_;
  std::uint32_t step_ = 0;
  std::uint32_t filled_ = 0;
  std::vector<Pieces> cache_;
  std::vector<Column> columns_;
};

}  // namespace croupier
