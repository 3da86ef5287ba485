#include "engine/random/readout.hpp"

#include "engine/random/layout.hpp"

namespace croupier {

std::span<const std::uint32_t> Readout::next() {
  if (order_ == Order::kTrials) {
    weave(0, 0, 0, 1);
  } else if (order_ == Order::kPairs) {
    for (std::uint32_t i = 0; i < 2; ++i) {
      weave(static_cast<std::uint32_t>(batch_ % 64) + i, 0, i, 2);
    }
  } else if (order_ == Order::kWide) {
    for (std::uint32_t i = 0; i < 4; ++i) weave(0, i, i, 4);
  } else {
    words_.resize(layout::kWordsPerRow);
    std::uint64_t number = batch_ * words_.size();
    for (std::uint32_t& word : words_) {
      if (order_ == Order::kSeeds) {
        word = Column({stream_.generator, stream_.seed + number}, 0, 0, 0).word(0, 0);
      } else {
        const Lanes lanes = Lanes::of_sample(2 * (number >> 32));
        word = Column(stream_, lanes.block, 0, static_cast<std::uint32_t>(number))
                   .word(lanes.first, 0);
      }
      ++number;
    }
  }
  ++batch_;
  return words_;
}

void Readout::weave(std::uint32_t draw, std::uint32_t index, std::size_t offset,
                    std::size_t stride) {
  words_.resize(layout::kWordsPerRow * stride);
  Column(stream_, batch_, 0, draw).fill_row(isa_, {}, index, pieces_);
  for (std::size_t w = 0; w < layout::kWordsPerRow; ++w) {
    words_[offset + w * stride] = pieces_.lane[2 * w] | std::uint32_t{pieces_.lane[2 * w + 1]}
                                                            << 16;
  }
}

}  // namespace croupier
