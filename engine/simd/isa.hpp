#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace croupier {

/// An instruction set to compute with. It changes the speed, never the result.
/// `kScalar` runs a game's plain rules on pcg-cpp's own generator.
enum class Isa { kScalar, kSse4, kAvx2, kAvx512, kNeon };

inline constexpr std::size_t kIsaCount = 5;

std::string_view isa_name(Isa isa);
std::optional<Isa> parse_isa(std::string_view name);

/// Those that both this build and this processor have, slowest first. `kScalar` is always one.
const std::vector<Isa>& available_isas();

inline Isa best_isa() { return available_isas().back(); }

}  // namespace croupier
