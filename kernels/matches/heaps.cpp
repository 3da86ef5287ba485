#include "kernels/matches/heaps.hpp"

#include <algorithm>
#include <cstring>
#include <string>

namespace croupier::matches {
namespace {

constexpr std::size_t kMaxSearchedHeaps = 1 << 24;
constexpr std::size_t kMaxSearchedMoves = 1'000'000'000;

}  // namespace

Heaps::Heaps(const Moves& moves, std::uint32_t largest)
    : winning_(largest + 1, kNoMove), won_without_moving_(moves.misere ? moves.take.front() : 0) {
  // A sieve: each lost heap marks those that can move to it. Later marks are smaller moves.
  for (std::uint32_t heap = 0; heap <= largest; ++heap) {
    if (!is_lost(heap)) continue;
    for (Move move = 0; move < moves.take.size() && moves.take[move] <= largest - heap; ++move) {
      winning_[heap + moves.take[move]] = move;
    }
  }
}

std::optional<Period> find_period(const Moves& moves, const StopFlag& stop) {
  // As many heaps in a row as the largest move settle all that follow, so the period is the
  // distance at which such a window first comes again.
  const std::uint32_t window = moves.take.back();
  const std::size_t most = std::min(kMaxSearchedHeaps, kMaxSearchedMoves / moves.take.size());
  for (std::uint32_t count = 4 * window; count <= most; count *= 2) {
    stop.throw_if_requested();
    const Heaps heaps(moves, count);
    std::string lost(count, '\0');
    for (std::uint32_t heap = 0; heap < count; ++heap) {
      lost[heap] = static_cast<char>(heaps.is_lost(heap));
    }

    std::uint32_t start = count / 2;
    // memmem takes linear time, which std::search does not promise.
    const void* again = memmem(&lost[start + 1], count - start - 1, &lost[start], window);
    if (again == nullptr) continue;
    const auto length = static_cast<std::uint32_t>(static_cast<const char*>(again) - &lost[start]);
    while (start > 0 && lost[start - 1] == lost[start - 1 + length]) --start;
    return Period{length, start};
  }
  return std::nullopt;
}

}  // namespace croupier::matches
