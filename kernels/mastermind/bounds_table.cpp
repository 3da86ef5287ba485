#include "kernels/mastermind/bounds_table.hpp"

#include <bit>
#include <cstring>
#include <new>

namespace croupier::mastermind {

/// Its secrets follow it, in 16 bits each.
struct BoundsTable::Entry {
  Known known;
  std::uint16_t size;
  Depth depth;

  std::uint16_t* secrets() { return reinterpret_cast<std::uint16_t*>(this + 1); }
};

std::uint64_t Position::hash() const {
  // A sum, so that the multiplications need not wait for each other.
  std::uint64_t sum = depth;
  for (const Index secret : secrets) {
    const std::uint32_t mixed = (secret + 1) * 0x9E3779B1U;
    sum += (mixed ^ (mixed >> 15)) * 0x85EBCA6BU;
  }
  sum *= 0x9E3779B97F4A7C15U;
  return sum ^ (sum >> 32);
}

BoundsTable::BoundsTable(std::size_t bytes)
    : slot_count_(std::bit_floor(std::max<std::size_t>(bytes / 40, 1))),
      ring_bytes_(std::bit_floor(std::max<std::size_t>(bytes / 5 * 4, 64))),
      slots_(slot_count_ * sizeof(std::uint64_t)),
      ring_(ring_bytes_),
      written_(2 * ring_bytes_) {
  std::memset(slots_.bytes(), 0, slot_count_ * sizeof(std::uint64_t));
}

BoundsTable::Entry* BoundsTable::entry_of(const Position& position, std::uint64_t hash) const {
  const std::uint64_t place = slot(hash) >> 16;
  if (((slot(hash) ^ hash) & 0xFFFF) != 0 || written_ - place > ring_bytes_) return nullptr;
  auto* entry = reinterpret_cast<Entry*>(ring_.bytes() + (place & (ring_bytes_ - 1)));
  if (entry->size != position.size() || entry->depth != position.depth) return nullptr;
  Index differences = 0;
  for (std::size_t i = 0; i < position.secrets.size(); ++i) {
    differences |= entry->secrets()[i] ^ position.secrets[i];
  }
  return differences == 0 ? entry : nullptr;
}

std::optional<Known> BoundsTable::find(const Position& position, std::uint64_t hash) const {
  const Entry* entry = entry_of(position, hash);
  return entry != nullptr ? std::optional(entry->known) : std::nullopt;
}

void BoundsTable::store(const Position& position, std::uint64_t hash, const Known& known) {
  if (Entry* entry = entry_of(position, hash)) {
    if (known.exact || known.lower > entry->known.lower) entry->known = known;
    return;
  }
  const std::size_t bytes = sizeof(Entry) + (position.secrets.size() + 1) / 2 * 4;
  if (bytes > ring_bytes_) return;
  const std::size_t before_end = ring_bytes_ - (written_ & (ring_bytes_ - 1));
  if (bytes > before_end) written_ += before_end;
  auto* entry = new (ring_.bytes() + (written_ & (ring_bytes_ - 1)))
      Entry{known, static_cast<std::uint16_t>(position.size()), position.depth};
  std::ranges::transform(position.secrets, entry->secrets(),
                         [](Index secret) { return static_cast<std::uint16_t>(secret); });
  slot(hash) = written_ << 16 | (hash & 0xFFFF);
  written_ += bytes;
}

}  // namespace croupier::mastermind
