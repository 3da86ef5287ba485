#include "engine/tally/tally.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <stdexcept>

namespace croupier {
namespace {

void drop_if_too_wide(std::optional<Histogram>& histogram) {
  if (histogram && histogram->size() > kMaxHistogramValues) histogram.reset();
}

/// Decimal text, so that the digest depends on no byte order or limb size.
void append_canonical_text(const Tally& tally, std::string& text) {
  const auto out = std::back_inserter(text);
  fmt::format_to(out, "tally {} {} {} {}\n", tally.samples, to_string(tally.weight),
                 to_string(tally.weight_squares), to_string(tally.weight_cubes));
  for (const auto& entry : tally.entries) {
    for (const auto& [name, sum] : kMomentSums) {
      fmt::format_to(out, "{} {}\n", name, to_string(entry.*sum));
    }
  }
  if (!tally.histogram) return;
  for (const auto& [value, count] : *tally.histogram) {
    fmt::format_to(out, "value {} {}\n", value, count);
  }
}

}  // namespace

Tally Tally::of(Histogram histogram) {
  std::erase_if(histogram, [](const auto& bin) { return bin.second == 0; });
  Tally tally;
  Integer sum;
  Integer squares;
  Integer cubes;
  Integer term;
  for (const auto& [value, count] : histogram) {
    tally.samples += count;
    term = count;
    sum += term *= value;
    squares += term *= value;
    cubes += term *= value;
  }
  tally.weight = tally.weight_squares = tally.weight_cubes = tally.samples;
  tally.entries = {Moments::unweighted(sum, squares, cubes)};
  tally.histogram = std::move(histogram);
  drop_if_too_wide(tally.histogram);
  return tally;
}

Tally& Tally::operator+=(const Tally& other) {
  if (other.samples == 0) return *this;
  if (samples == 0) return *this = other;
  if (entries.size() != other.entries.size()) {
    throw std::invalid_argument("tallies of different quantities cannot be merged");
  }
  samples += other.samples;
  weight += other.weight;
  weight_squares += other.weight_squares;
  weight_cubes += other.weight_cubes;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    for (const auto& [name, sum] : kMomentSums) entries[i].*sum += other.entries[i].*sum;
  }
  if (histogram && other.histogram) {
    for (const auto& [value, count] : *other.histogram) (*histogram)[value] += count;
    drop_if_too_wide(histogram);
  } else {
    histogram.reset();
  }
  return *this;
}

void merge_into(Tallies& total, const Tallies& part) {
  if (part.empty()) return;
  if (total.empty()) total.resize(part.size());
  if (total.size() != part.size()) {
    throw std::invalid_argument("tallies of different games cannot be merged");
  }
  for (std::size_t i = 0; i < part.size(); ++i) total[i] += part[i];
}

std::string digest(const Tallies& tallies) {
  std::string text;
  for (const auto& tally : tallies) append_canonical_text(tally, text);
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace croupier
