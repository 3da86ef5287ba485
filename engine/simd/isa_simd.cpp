#include "engine/simd/dispatch.hpp"

#include <hwy/targets.h>

#include <cstdint>

namespace croupier {
namespace {

struct IsaEntry {
  Isa isa;
  std::string_view name;
  std::int64_t highway_target;
};

constexpr std::array<IsaEntry, kIsaCount> kIsas{{
    {Isa::kScalar, "scalar", 0},
    {Isa::kSse4, "sse4", HWY_SSE4},
    {Isa::kAvx2, "avx2", HWY_AVX2},
    {Isa::kAvx512, "avx512", HWY_AVX3},
    {Isa::kNeon, "neon", HWY_NEON},
}};

}  // namespace

std::string_view isa_name(Isa isa) { return kIsas[static_cast<std::size_t>(isa)].name; }

std::optional<Isa> parse_isa(std::string_view name) {
  for (const auto& entry : kIsas) {
    if (entry.name == name) return entry.isa;
  }
  return std::nullopt;
}

const std::vector<Isa>& available_isas() {
  static const std::vector<Isa> available = [] {
    const std::int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
    std::vector<Isa> isas;
    for (const auto& entry : kIsas) {
      if ((usable & entry.highway_target) == entry.highway_target) isas.push_back(entry.isa);
    }
    return isas;
  }();
  return available;
}

}  // namespace croupier
