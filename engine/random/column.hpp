#pragma once

#include <cstdint>
#include <span>

#include "engine/random/philox.hpp"
#include "engine/random/stream.hpp"
#include "engine/simd/isa.hpp"

namespace croupier {

namespace layout {
struct PcgPlace;
}  // namespace layout

/// Columns are filled in whole groups of lanes, so that every vector width lays them out alike.
inline constexpr std::uint32_t kLaneGroup = 128;

/// One piece for each lane of a block. The padding lets a vector loop start at any lane, and keeps
/// an array of these from putting all the pieces of a lane in one cache set.
struct alignas(64) Pieces {
  std::uint16_t lane[kBlockLanes + 96];
};

/// The bits of one draw of one step, for every lane of a block. Each lane has an endless row of
/// 16-bit pieces. Most draws use only piece 0; retries and wide draws read on along the row.
class Column {
 public:
  Column(Stream stream, std::uint64_t block, std::uint32_t step, std::uint32_t draw);

  [[nodiscard]] std::uint16_t piece(std::uint32_t lane, std::uint32_t index) const;

  /// The generator's output that holds that piece, and that of the neighbouring lane.
  [[nodiscard]] std::uint32_t word(std::uint32_t lane, std::uint32_t index) const;

  /// The first piece of a lane, from `index` on, that the narrow `bound` accepts.
  [[nodiscard]] std::uint16_t accepted_piece(std::uint32_t lane, std::uint32_t bound,
                                             std::uint32_t index = 0) const;

  /// Sets each of `lanes`, and the rest of their groups, to its first piece that the narrow
  /// `bound` accepts. A bound of 1 accepts every piece.
  void fill(Isa isa, Lanes lanes, std::uint32_t bound, Pieces& out) const;

  /// Sets each of `lanes`, and the rest of their groups, to its piece `index`.
  void fill_row(Isa isa, Lanes lanes, std::uint32_t index, Pieces& out) const;

  /// How many pieces this thread has filled. The time to make as many is a kernel's floor.
  static std::uint64_t pieces_filled();

 private:
  [[nodiscard]] layout::PcgPlace pcg_row(std::uint32_t index) const;
  void fill_row_scalar(Lanes lanes, std::uint32_t index, Pieces& out) const;
  void redraw(Isa isa, std::span<const std::uint16_t> lanes, std::uint32_t index,
              Pieces& out) const;

  Stream stream_;
  philox::Words counter_;
  std::uint64_t pcg_state_ = 0;
  std::uint64_t pcg_increment_ = 0;
};

}  // namespace croupier
