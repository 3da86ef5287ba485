#include "engine/simd/dispatch.hpp"

#include "engine/random/layout.hpp"
#include "engine/random/packing.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/random/fill_simd.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/shims-inl.hpp"

#if CROUPIER_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace croupier::layout::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

constexpr std::uint32_t kWordsPerVector = kBytesPerVector / 4;

/// Stores vectors of pieces, and notes which of them a bound accepts.
class PieceWriter {
 public:
  PieceWriter(std::uint32_t bound, Pieces& out, Acceptance& acceptance)
      : bound_(hn::Set(d16, static_cast<std::uint16_t>(bound))),
        lift_(hn::Set(d16, static_cast<std::uint16_t>(0x8000 - kRejectedPieces[bound]))),
        pieces_(out.lane),
        bits_(reinterpret_cast<std::uint8_t*>(acceptance.data())) {}

  HWY_INLINE void write(std::size_t word_number, Words words) const {
    const Halves pieces = hn::BitCast(d16, words);
    hn::Store(pieces, d16, pieces_ + 2 * word_number);
    // The lift carries every accepted fraction into the top bit.
    const Halves lifted = hn::SaturatedAdd(hn::Mul(pieces, bound_), lift_);
    hn::StoreMaskBits(di8, hn::Lt(hn::BitCast(di8, lifted), hn::Zero(di8)),
                      bits_ + word_number / 2);
  }

 private:
  Halves bound_;
  Halves lift_;
  std::uint16_t* pieces_;
  std::uint8_t* bits_;
};

/// The 64-bit products of 32-bit lanes: of each four lanes, two are in `front` and two in `back`.
struct Products {
  Longs front;
  Longs back;

  [[nodiscard]] HWY_INLINE Words low() const { return gather_words<false>(front, back); }
  [[nodiscard]] HWY_INLINE Words high() const { return gather_words<true>(front, back); }
};

HWY_INLINE Longs multiply_low_words(Longs a, Words b) {
  return hn::MulEven(hn::BitCast(d32, a), b);
}

HWY_INLINE Products spread(Words words) {
  return {hn::BitCast(d64, hn::InterleaveLower(d32, words, words)),
          hn::BitCast(d64, hn::InterleaveUpper(d32, words, words))};
}

/// The map x -> multiplier * x + addend, modulo 2^64.
struct Affine {
  Words multiplier_low;
  Words multiplier_high;
  Longs addend;

  static HWY_INLINE Affine of(std::uint64_t multiplier, std::uint64_t addend) {
    return {hn::Set(d32, static_cast<std::uint32_t>(multiplier)),
            hn::Set(d32, static_cast<std::uint32_t>(multiplier >> 32)), hn::Set(d64, addend)};
  }
};

/// A vector of 64-bit states, kept as low and high words: twice the lanes for each instruction.
struct PcgStates {
  Products spread_low;
  Words low;
  Words high;

  static HWY_INLINE PcgStates load(const std::uint64_t* states) {
    const Words first = hn::BitCast(d32, hn::LoadU(d64, states));
    const Words second = hn::BitCast(d32, hn::LoadU(d64, states + kWordsPerVector / 2));
    const Words low = hn::ConcatEven(d32, second, first);
    return {spread(low), low, hn::ConcatOdd(d32, second, first)};
  }

  HWY_INLINE void apply(const Affine& map) {
    const Words cross =
        hn::Add(hn::Mul(low, map.multiplier_high), hn::Mul(high, map.multiplier_low));
    spread_low = {hn::Add(multiply_low_words(spread_low.front, map.multiplier_low), map.addend),
                  hn::Add(multiply_low_words(spread_low.back, map.multiplier_low), map.addend)};
    low = spread_low.low();
    high = hn::Add(spread_low.high(), cross);
  }

  [[nodiscard]] HWY_INLINE Words output() const {
    const Words middle = hn::Or(hn::ShiftLeft<5>(high), hn::ShiftRight<27>(low));
    return rotate_right(hn::Xor(middle, hn::ShiftRight<13>(high)), hn::ShiftRight<27>(high));
  }
};

}  // namespace

void fill_pcg(PcgPlace start, std::uint32_t first, std::uint32_t end, std::uint32_t bound,
              Pieces& out, Acceptance& acceptance) {
  // Enough independent states to hide the latency of a multiplication, and no more than fit in
  // the registers.
  constexpr std::uint32_t kVectors = HWY_TARGET == HWY_AVX3 ? 4 : 2;
  constexpr std::uint32_t kLeap = kVectors * kWordsPerVector;
  constexpr std::uint64_t kJump = kPcgJumps[kLeap];

  const PieceWriter writer(bound, out, acceptance);
  const Affine jump = Affine::of(start.after(1).state - start.state, start.state);
  PcgStates states[kVectors];
  for (std::uint32_t v = 0; v < kVectors; ++v) {
    states[v] = PcgStates::load(&kPcgJumps[first / 2 + v * kWordsPerVector]);
    states[v].apply(jump);
  }
  const Affine leap = Affine::of(kJump * (kPcgMultiplier - 1) + 1, kJump * start.increment);
  for (std::size_t number = first / 2; number < end / 2; number += kLeap) {
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors; ++v) {
      writer.write(number + v * kWordsPerVector, states[v].output());
      states[v].apply(leap);
    }
  }
}

void fill_philox(const philox::Words& counter, std::uint64_t key, std::uint32_t first,
                 std::uint32_t end, std::uint32_t bound, Pieces& out, Acceptance& acceptance) {
  const PieceWriter writer(bound, out, acceptance);
  const auto multiply = [](Words words, std::uint32_t by) HWY_ATTR {
    const Products lanes = spread(words);
    return Products{multiply_low_words(lanes.front, hn::Set(d32, by)),
                    multiply_low_words(lanes.back, hn::Set(d32, by))};
  };
  for (std::uint32_t call = first / 8; call < end / 8; call += kWordsPerVector) {
    Words words[4] = {hn::Iota(d32, counter[0] | call), hn::Set(d32, counter[1]),
                      hn::Set(d32, counter[2]), hn::Set(d32, counter[3])};
    auto key0 = static_cast<std::uint32_t>(key);
    auto key1 = static_cast<std::uint32_t>(key >> 32);
#pragma GCC unroll 10
    for (int round = 0; round < philox::kRounds; ++round) {
      const Products product0 = multiply(words[0], philox::kMultiplier0);
      const Products product1 = multiply(words[2], philox::kMultiplier1);
      words[0] = hn::Xor3(words[1], hn::Set(d32, key0), product1.high());
      words[1] = product1.low();
      words[2] = hn::Xor3(words[3], hn::Set(d32, key1), product0.high());
      words[3] = product0.low();
      key0 += philox::kKeyStep0;
      key1 += philox::kKeyStep1;
    }
    const std::size_t number =
        call / kPhiloxCallsPerGroup * kPhiloxWordsPerGroup + call % kPhiloxCallsPerGroup;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) writer.write(number + i * kPhiloxCallsPerGroup, words[i]);
  }
}

}  // namespace croupier::layout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace croupier::layout {

void fill_pcg(Isa isa, PcgPlace start, std::uint32_t first, std::uint32_t end, std::uint32_t bound,
              Pieces& out, Acceptance& acceptance) {
  CROUPIER_DISPATCH(isa, fill_pcg, start, first, end, bound, out, acceptance);
}

void fill_philox(Isa isa, const philox::Words& counter, std::uint64_t key, std::uint32_t first,
                 std::uint32_t end, std::uint32_t bound, Pieces& out, Acceptance& acceptance) {
  CROUPIER_DISPATCH(isa, fill_philox, counter, key, first, end, bound, out, acceptance);
}

}  // namespace croupier::layout
#endif
