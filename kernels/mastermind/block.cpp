#include "kernels/mastermind/block.hpp"

#include <sys/mman.h>

#include <new>

#include "engine/simd/byte_lanes.hpp"

namespace croupier::mastermind {

Block::Block(std::size_t size) {
  constexpr std::size_t kHugePage = std::size_t{1} << 21;
  const std::size_t alignment = size >= kHugePage ? kHugePage : kWidestVector;
  void* bytes = nullptr;
  if (posix_memalign(&bytes, alignment, size) != 0) throw std::bad_alloc();
  bytes_.reset(static_cast<std::uint8_t*>(bytes));
#ifdef MADV_HUGEPAGE
  if (alignment == kHugePage) madvise(bytes, size, MADV_HUGEPAGE);  // only a hint
#endif
}

}  // namespace croupier::mastermind
