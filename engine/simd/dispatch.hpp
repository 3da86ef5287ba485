#pragma once

// Include this first in a file that Highway compiles once for each target. Such a file has the
// suffix _simd.cpp, which keeps it out of unity builds. kernels/draws/kernel_simd.cpp is a model.

#include <array>
#include <cstddef>
#include <type_traits>

#include "engine/simd/isa.hpp"

// Only the targets that Isa names are built: each costs compile time and must be tested.
// Highway's portable fallback cannot be turned off, but is never called.
#define HWY_DISABLED_TARGETS \
  (~(HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#define HWY_COMPILE_ALL_ATTAINABLE

/// Whether the target being compiled is one that Isa names. For use in #if.
#define CROUPIER_VECTOR_TARGET (HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)

/// Calls the build of `function` for `isa`, which must be available and not `kScalar`. Highway's
/// own dispatch is process-wide, whereas tests and benchmarks run several targets side by side.
#define CROUPIER_DISPATCH(isa, function, ...)                                             \
  ::croupier::simd::pick_build(isa, HWY_CHOOSE_SSE4(function), HWY_CHOOSE_AVX2(function), \
                               HWY_CHOOSE_AVX3(function), HWY_CHOOSE_NEON(function))(__VA_ARGS__)

namespace croupier::simd {

/// `builds` are in the order of Isa, with nullptr for the targets of other architectures.
template <class... Builds>
constexpr auto pick_build(Isa isa, Builds... builds) {
  using Function = std::common_type_t<Builds...>;
  return std::array<Function, kIsaCount>{nullptr, builds...}[static_cast<std::size_t>(isa)];
}

}  // namespace croupier::simd
