#include "engine/random/column.hpp"

#include <pcg_random.hpp>

#include "engine/random/layout.hpp"
#include "engine/random/packing.hpp"

namespace croupier {
namespace {

using layout::PcgPlace;

struct PcgSeeds {
  std::uint64_t state;
  std::uint64_t stream;
};

PcgSeeds pcg_seeds(philox::Words counter, std::uint64_t seed) {
  counter[0] |= layout::kPcgKeyCall;
  const auto key = philox::encrypt(counter, seed);
  return {key[0] | std::uint64_t{key[1]} << 32, key[2] | std::uint64_t{key[3]} << 32};
}

/// Calls `retry(lane)` for each rejected lane. Rejections are too frequent to mispredict a branch
/// on each, so the words that hold one go round a queue until they hold no more.
template <class Retry>
void for_each_rejected(const layout::Acceptance& acceptance, std::uint32_t first, std::uint32_t end,
                       Retry retry) {
  constexpr std::uint64_t kLaneBits = 0xAAAAAAAAAAAAAAAA;
  std::uint64_t rejected[kBlockLanes / 32 + 1];
  std::uint32_t first_lane[kBlockLanes / 32 + 1];
  std::size_t queued = 0;
  for (std::uint32_t lane = first; lane < end; lane += 32) {
    rejected[queued] = ~acceptance[lane / 32] & kLaneBits;
    first_lane[queued] = lane;
    queued += static_cast<std::size_t>(rejected[queued] != 0);
  }
  while (queued != 0) {
    std::size_t requeued = 0;
    for (std::size_t i = 0; i < queued; ++i) {
      const std::uint64_t bits = rejected[i];
      const std::uint32_t lane = first_lane[i];
      retry(lane + static_cast<std::uint32_t>(std::countr_zero(bits)) / 2);
      rejected[requeued] = bits & (bits - 1);
      first_lane[requeued] = lane;
      requeued += static_cast<std::size_t>((bits & (bits - 1)) != 0);
    }
    queued = requeued;
  }
}

}  // namespace

Column::Column(Stream stream, std::uint64_t block, std::uint32_t step, std::uint32_t draw)
    : stream_(stream),
      counter_{static_cast<std::uint32_t>(block >> 32) << 24, static_cast<std::uint32_t>(block),
               step, draw} {
  if (stream.generator != Generator::kPcg) return;
  // The seeding of pcg32(state, stream).
  const PcgSeeds seeds = pcg_seeds(counter_, stream.seed);
  pcg_increment_ = seeds.stream << 1 | 1;
  pcg_state_ = (seeds.state + pcg_increment_) * layout::kPcgMultiplier + pcg_increment_;
}

std::uint16_t Column::piece(std::uint32_t lane, std::uint32_t index) const {
  std::uint32_t word = 0;
  if (stream_.generator == Generator::kPcg) {
    PcgPlace row{pcg_state_, pcg_increment_};
    for (std::uint32_t i = 0; i < index; ++i) row = row.after(layout::kPcgRowStride);
    word = row.after(lane / 2).output();
  } else {
    const std::uint32_t number = lane / 2 + index * layout::kWordsPerRow;
    const std::uint32_t group = number / layout::kPhiloxWordsPerGroup;
    philox::Words counter = counter_;
    counter[0] |= group * layout::kPhiloxCallsPerGroup + number % layout::kPhiloxCallsPerGroup;
    word = philox::encrypt(counter, stream_.seed)[number / layout::kPhiloxCallsPerGroup % 4];
  }
  return static_cast<std::uint16_t>(layout::half_of(word, lane));
}

std::uint16_t Column::accepted_piece(std::uint32_t lane, std::uint32_t bound,
                                     std::uint32_t index) const {
  for (;; ++index) {
    const std::uint16_t candidate = piece(lane, index);
    if (accepts(bound, candidate)) return candidate;
  }
}

void Column::fill(Isa isa, Lanes lanes, std::uint32_t bound, Pieces& out) const {
  const std::uint32_t first = lanes.first / kLaneGroup * kLaneGroup;
  const std::uint32_t end = (lanes.end() + kLaneGroup - 1) / kLaneGroup * kLaneGroup;
  if (isa == Isa::kScalar) return fill_scalar(first, end, bound, out);

  layout::Acceptance acceptance;
  if (stream_.generator == Generator::kPhilox) {
    layout::fill_philox(isa, counter_, stream_.seed, first, end, bound, out, acceptance);
    for_each_rejected(acceptance, first, end,
                      [&](std::uint32_t lane) { out.lane[lane] = accepted_piece(lane, bound, 1); });
    return;
  }
  const PcgPlace start{pcg_state_, pcg_increment_};
  layout::fill_pcg(isa, start, first, end, bound, out, acceptance);
  const PcgPlace second_row = start.after(layout::kPcgRowStride);
  for_each_rejected(acceptance, first, end, [&](std::uint32_t lane) {
    const std::uint32_t second = layout::half_of(second_row.after(lane / 2).output(), lane);
    out.lane[lane] = accepts(bound, second) ? static_cast<std::uint16_t>(second)
                                            : accepted_piece(lane, bound, 2);
  });
}

void Column::fill_scalar(std::uint32_t first, std::uint32_t end, std::uint32_t bound,
                         Pieces& out) const {
  const auto store = [&](std::uint32_t word_number, std::uint32_t word) {
    for (const std::uint32_t lane : {2 * word_number, 2 * word_number + 1}) {
      const auto half = static_cast<std::uint16_t>(layout::half_of(word, lane));
      out.lane[lane] = accepts(bound, half) ? half : accepted_piece(lane, bound, 1);
    }
  };
  if (stream_.generator == Generator::kPcg) {
    const PcgSeeds seeds = pcg_seeds(counter_, stream_.seed);
    pcg32 generator(seeds.state, seeds.stream);
    generator.advance(first / 2);
    for (std::uint32_t number = first / 2; number < end / 2; ++number) store(number, generator());
    return;
  }
  constexpr std::uint32_t kCalls = layout::kPhiloxCallsPerGroup;
  for (std::uint32_t call = first / 8; call < end / 8; ++call) {
    philox::Words counter = counter_;
    counter[0] |= call;
    const philox::Words words = philox::encrypt(counter, stream_.seed);
    const std::uint32_t number = call / kCalls * layout::kPhiloxWordsPerGroup + call % kCalls;
    for (std::uint32_t i = 0; i < 4; ++i) store(number + i * kCalls, words[i]);
  }
}

}  // namespace croupier
