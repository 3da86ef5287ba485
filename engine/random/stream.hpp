#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace croupier {

/// The version of the layout in docs/methods.md, which maps (seed, sample, step, draw) to bits.
/// It is stored with every result: a change to the layout must keep the old one playable.
inline constexpr int kStreamVersion = 1;

/// Samples (rounds, or walkers of a chain) are numbered from 0 and grouped in blocks. A sample's
/// place in its block is its lane.
inline constexpr std::uint32_t kBlockLanes = 4096;

/// The most trials in a run. Counters and tallies are sized for it.
inline constexpr std::uint64_t kMaxTrials = 1'000'000'000'000'000;

enum class Generator { kPcg, kPhilox };

inline constexpr std::array kGenerators{Generator::kPcg, Generator::kPhilox};

constexpr std::string_view generator_name(Generator generator) {
  return generator == Generator::kPcg ? "pcg" : "philox";
}

constexpr std::optional<Generator> parse_generator(std::string_view name) {
  for (const auto generator : kGenerators) {
    if (name == generator_name(generator)) return generator;
  }
  return std::nullopt;
}

/// All the randomness of a run.
struct Stream {
  Generator generator = Generator::kPcg;
  std::uint64_t seed = 1;

  bool operator==(const Stream&) const = default;
};

/// Consecutive lanes of one block.
struct Lanes {
  std::uint64_t block = 0;
  std::uint32_t first = 0;
  std::uint32_t count = kBlockLanes;

  [[nodiscard]] constexpr std::uint32_t end() const { return first + count; }

  [[nodiscard]] constexpr std::uint64_t sample(std::uint32_t lane) const {
    return block * kBlockLanes + lane;
  }

  static constexpr Lanes of_sample(std::uint64_t sample) {
    return {sample / kBlockLanes, static_cast<std::uint32_t>(sample % kBlockLanes), 1};
  }
};

/// Calls `visit(Lanes)` for the samples from `first` up to `end`, at most `widest` at a time.
template <class Visit>
void for_each_lanes(std::uint64_t first, std::uint64_t end, std::uint32_t widest, Visit visit) {
  while (first < end) {
    Lanes lanes = Lanes::of_sample(first);
    const std::uint32_t room = widest - lanes.first % widest;
    lanes.count = end - first < room ? static_cast<std::uint32_t>(end - first) : room;
    visit(lanes);
    first += lanes.count;
  }
}

}  // namespace croupier
