#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/random/column.hpp"

namespace croupier {

/// Reads a stream out as 32-bit words, for a test battery. A word holds one piece of an even trial
/// and, in its high half, the same piece of the next trial. The order says what changes from each
/// word to the next, and so which correlations a battery sees best.
class Readout {
 public:
  enum class Order {
    kTrials,  ///< draw 0 of every trial
    kDraws,   ///< every draw of trials 0 and 1; after 2^32 of them, of trials 2 and 3
    kSeeds,   ///< draw 0 of trials 0 and 1, under the seed and each that follows it
    kPairs,   ///< draws k and k + 1 of every trial by turns, where k is the block modulo 64
    kWide,    ///< pieces 0 to 3 of draw 0 of every trial by turns: the bits of a uniform real
  };

  static constexpr std::array<std::string_view, 5> kOrderNames{"trials", "draws", "seeds", "pairs",
                                                               "wide"};

  Readout(Stream stream, Order order, Isa isa) : stream_(stream), order_(order), isa_(isa) {}

  /// The next few thousand words, good until the next call.
  std::span<const std::uint32_t> next();

 private:
  /// Puts piece `index` of a draw of the next block's trials at every `stride`th word.
  void weave(std::uint32_t draw, std::uint32_t index, std::size_t offset, std::size_t stride);

  Pieces pieces_{};
  Stream stream_;
  Order order_;
  Isa isa_;
  std::uint64_t batch_ = 0;
  std::vector<std::uint32_t> words_;
};

}  // namespace croupier
