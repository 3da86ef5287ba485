#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/simd/isa.hpp"

namespace croupier {

inline constexpr std::size_t kWidestVector = 64;

/// A view of columns of bytes, one byte a lane. Each is aligned, and padded to whole vectors.
struct ByteColumns {
  std::uint8_t* first;
  std::size_t stride;

  std::uint8_t* operator[](std::size_t column) const { return first + column * stride; }
  [[nodiscard]] ByteColumns from(std::size_t column) const { return {(*this)[column], stride}; }
};

/// The storage behind ByteColumns, zeroed at first.
class ByteTable {
 public:
  // Spare vectors keep a lane's columns out of each other's cache sets, and a store to one from
  // looking, in its low 12 bits, like the load of the next lanes of another.
  ByteTable(std::size_t columns, std::size_t lanes)
      : vectors_per_column_((lanes + kWidestVector - 1) / kWidestVector + 1 + lanes / 512),
        vectors_(columns * vectors_per_column_) {}

  ByteColumns columns() {
    return {reinterpret_cast<std::uint8_t*>(vectors_.data()), vectors_per_column_ * kWidestVector};
  }

  std::uint8_t* operator[](std::size_t column) { return columns()[column]; }

 private:
  struct alignas(kWidestVector) Vector {
    std::uint8_t bytes[kWidestVector];
  };

  std::size_t vectors_per_column_;
  std::vector<Vector> vectors_;
};

/// The tally pass of a tuned kernel: adds one to `counts[value]` for each of the first `lanes`
/// bytes of a column. Every value must be below `counts.size()`.
void count_bytes(Isa isa, const std::uint8_t* column, std::size_t lanes,
                 std::span<std::uint64_t> counts);

/// The same for each lane apart: adds one to the lane's byte in column `value` of `counts`, which
/// has `values` columns. They must be emptied every 255 calls.
void count_bytes_by_lane(Isa isa, const std::uint8_t* column, std::size_t lanes, std::size_t values,
                         ByteColumns counts);

/// Adds `worth` times each lane's count to its total, and empties the column.
void cash_counts(Isa isa, std::uint8_t* counts, std::int64_t worth, std::span<std::int64_t> totals);

}  // namespace croupier
