#pragma once

#include <optional>

#include "kernels/mastermind/block.hpp"
#include "kernels/mastermind/bounds.hpp"
#include "kernels/mastermind/codes.hpp"

namespace croupier::mastermind {

/// A set of secrets with the guesses left for it: one problem of the search.
struct Position {
  Secrets secrets;
  Depth depth = kAnyDepth;

  [[nodiscard]] Total size() const { return static_cast<Total>(secrets.size()); }
  [[nodiscard]] std::uint64_t hash() const;
};

/// What is known of positions met before, in a fixed space from which the oldest drop out. Each
/// entry holds its whole set, so a clash of hashes can only cause a miss. For one thread at a time.
class BoundsTable {
 public:
  /// Codes and sizes must be below this.
  static constexpr std::size_t kMaxIndex = 1 << 16;

  explicit BoundsTable(std::size_t bytes);

  [[nodiscard]] std::optional<Known> find(const Position& position, std::uint64_t hash) const;

  /// Keeps the better of `known` and what the table holds.
  void store(const Position& position, std::uint64_t hash, const Known& known);

 private:
  struct Entry;

  [[nodiscard]] std::uint64_t& slot(std::uint64_t hash) const {
    return slots_.as<std::uint64_t>()[(hash >> 16) & (slot_count_ - 1)];
  }
  [[nodiscard]] Entry* entry_of(const Position& position, std::uint64_t hash) const;

  std::size_t slot_count_;
  std::size_t ring_bytes_;
  Block slots_;  // each holds where its entry was written, above 16 bits of the hash
  Block ring_;
  std::uint64_t written_;  // never wraps, so it tells which entries have been overwritten
};

}  // namespace croupier::mastermind
