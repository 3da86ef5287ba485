#pragma once

// The stream layout, written out plainly from docs/methods.md. Of the engine it uses only the
// Philox function, which generators_test.cpp holds to outside answers.

#include <cstdint>
#include <numeric>
#include <pcg_random.hpp>
#include <vector>

#include "engine/random/philox.hpp"
#include "engine/random/stream.hpp"

namespace croupier::reference {

/// The draws of one step of one sample.
struct Draws {
  Stream stream;
  std::uint64_t sample = 0;
  std::uint32_t step = 0;
  std::uint32_t draw = 0;
  int retries = 0;

  [[nodiscard]] std::uint32_t piece(std::uint32_t index) const {
    const std::uint64_t block = sample / 4096;
    const auto lane = static_cast<std::uint32_t>(sample % 4096);
    const auto call = [&](std::uint32_t number) {
      return philox::encrypt({static_cast<std::uint32_t>(block >> 32 << 24) + number,
                              static_cast<std::uint32_t>(block), step, draw},
                             stream.seed);
    };
    std::uint32_t word = 0;
    if (stream.generator == Generator::kPcg) {
      const auto key = call((1 << 24) - 1);
      pcg32 generator(key[0] + (std::uint64_t{key[1]} << 32),
                      key[2] + (std::uint64_t{key[3]} << 32));
      generator.discard(lane / 2 + 2053 * index);
      word = generator();
    } else {
      const std::uint32_t n = lane / 2 + 2048 * index;
      word = call(n / 64 * 16 + n % 16)[n / 16 % 4];
    }
    return lane % 2 == 0 ? word % 65536 : word / 65536;
  }

  std::uint64_t below(std::uint64_t bound) {
    __extension__ using Wide = unsigned __int128;
    const int pieces = bound <= 1 << 14 ? 1 : bound <= 1 << 30 ? 2 : 4;
    const Wide range = Wide{1} << (16 * pieces);
    for (std::uint32_t index = 0;; ++retries) {
      Wide x = 0;
      for (int i = 0; i < pieces; ++i) x = x * 65536 + piece(index++);
      if (x * bound % range < range % bound) continue;
      ++draw;
      return static_cast<std::uint64_t>(x * bound / range);
    }
  }

  /// A pack is one draw below the product of its bounds, read in their mixed radix.
  std::vector<std::uint32_t> several(const std::vector<std::uint32_t>& bounds) {
    std::vector<std::uint32_t> values(bounds.size());
    for (std::size_t first = 0, end = 0; first < bounds.size(); first = end) {
      std::uint64_t product = bounds[end++];
      while (end < bounds.size() && product * bounds[end] <= 16384 &&
             65536 % (product * bounds[end]) < 2048) {
        product *= bounds[end++];
      }
      std::uint64_t number = below(product);
      for (std::size_t i = end; i-- > first; number /= bounds[i]) {
        values[i] = static_cast<std::uint32_t>(number % bounds[i]);
      }
    }
    return values;
  }

  std::vector<std::uint32_t> deal(std::uint32_t cards, std::uint32_t size) {
    std::vector<std::uint32_t> bounds(size);
    std::iota(bounds.rbegin(), bounds.rend(), cards - size + 1);
    std::vector<std::uint32_t> deck(cards);
    std::iota(deck.begin(), deck.end(), 0);
    std::vector<std::uint32_t> hand;
    for (const std::uint32_t place : several(bounds)) {
      hand.push_back(deck[place]);
      deck.erase(deck.begin() + place);
    }
    return hand;
  }
};

}  // namespace croupier::reference
