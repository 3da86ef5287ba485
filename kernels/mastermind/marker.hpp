#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "engine/core/stop.hpp"
#include "kernels/mastermind/block.hpp"
#include "kernels/mastermind/lanes.hpp"

namespace croupier::mastermind {

/// Some guesses, laid out for the vector kernels. The last is repeated to fill its tile.
class GuessList {
 public:
  GuessList(const Codes& codes, std::span<const Index> guesses);

  /// Marks every code against the list, once and for all. Without this, marks are made as needed.
  void tabulate(const LaneKernels& kernels, const StopFlag& stop);
  [[nodiscard]] std::size_t table_bytes() const { return codes_.size() * stride_; }

  [[nodiscard]] std::size_t size() const { return guesses_.size(); }
  [[nodiscard]] std::size_t width() const { return stride_ - kWidestVector; }
  [[nodiscard]] Index operator[](std::size_t lane) const { return guesses_[lane]; }

  [[nodiscard]] Mark mark(std::size_t lane, Index secret) const {
    return table_ ? table_.bytes()[secret * stride_ + lane] : codes_.mark(guesses_[lane], secret);
  }

 private:
  friend class Marker;

  [[nodiscard]] ByteColumns columns(std::size_t lane) const {
    return {columns_.bytes() + lane, stride_};
  }

  const Codes& codes_;
  std::vector<Index> guesses_;
  std::size_t stride_;  // a vector past the width, which keeps rows out of each other's cache sets
  Block columns_;
  Block table_;
};

/// Sees how each guess of a list splits a set of secrets. It holds one thread's scratch space.
class Marker {
 public:
  Marker(const Codes& codes, Isa isa);

  [[nodiscard]] const LaneKernels& kernels() const { return kernels_; }
  [[nodiscard]] std::uint32_t marks() const { return lookup_.marks; }

  /// Writes how many parts each guess leaves open, and returns the most. It may stop as soon as
  /// that is `enough`. `out` is aligned, and as wide as the list.
  std::uint32_t count_parts(const GuessList& guesses, Secrets secrets, std::uint32_t enough,
                            std::uint8_t* out);

  /// Calls `use(sizes)` with the PartSizes of the tile that starts at `lane`.
  template <class Use>
  void size_parts(const GuessList& guesses, std::size_t lane, Secrets secrets, Use use) {
    if (secrets.size() <= kMaxByteCount) {
      kernels_.size_parts(lookup_, rows(guesses, lane, secrets), scratch_->narrow);
      use(scratch_->narrow);
    } else {
      use(size_large_parts(guesses, lane, secrets));
    }
  }

 private:
  struct Scratch {
    alignas(kWidestVector) std::uint8_t marks[kMaxByteCount][kTile];
    PartSizes<std::uint8_t> narrow;
    PartSizes<std::uint32_t> wide;
  };

  /// The marks of one tile, for at most kMaxByteCount secrets.
  MarkRows rows(const GuessList& guesses, std::size_t lane, Secrets secrets);
  const PartSizes<std::uint32_t>& size_large_parts(const GuessList& guesses, std::size_t lane,
                                                   Secrets secrets);

  const Codes& codes_;
  const LaneKernels& kernels_;
  MarkLookup lookup_;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace croupier::mastermind
