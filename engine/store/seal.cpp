#include "engine/store/seal.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <cstdint>

namespace croupier {
namespace {

// From the HDF5 file format specification: the start of a superblock of version 2 with 8-byte
// addresses, and where that keeps the end of the file.
constexpr std::string_view kSignature = "\x89HDF\r\n\x1A\n";
constexpr std::string_view kVersionAndSizes = "\x02\x08\x08";
constexpr std::size_t kEndOfFileField = 28;

constexpr std::string_view kSealStart = "croupier-seal:";
constexpr std::size_t kSealSize = kSealStart.size() + 16;

std::uint64_t declared_end(std::string_view bytes) {
  std::uint64_t end = 0;
  for (std::size_t i = 8; i-- > 0;) {
    end = end << 8 | static_cast<unsigned char>(bytes.at(kEndOfFileField + i));
  }
  return end;
}

std::string seal_of(std::string_view image) {
  return fmt::format("{}{:016x}", kSealStart, XXH3_64bits(image.data(), image.size()));
}

}  // namespace

bool starts_like_hdf5(std::string_view bytes) { return bytes.starts_with(kSignature); }

void append_seal(std::string& image) {
  image.resize(declared_end(image));
  image += seal_of(image);
}

Seal inspect_seal(std::string_view bytes) {
  if (bytes.size() < kEndOfFileField + 8) return Seal::kTruncated;
  const std::string_view image = bytes.substr(0, bytes.size() - kSealSize);
  const std::string_view seal = bytes.substr(image.size());
  if (seal.starts_with(kSealStart)) return seal == seal_of(image) ? Seal::kWhole : Seal::kBroken;
  if (!bytes.substr(kSignature.size()).starts_with(kVersionAndSizes)) return Seal::kAbsent;

  const std::uint64_t end = declared_end(bytes);
  if (bytes.size() == end) return Seal::kAbsent;
  return image.size() < end ? Seal::kTruncated : Seal::kBroken;
}

}  // namespace croupier
