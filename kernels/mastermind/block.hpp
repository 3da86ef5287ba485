#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace croupier::mastermind {

/// Memory for a table: aligned for vectors, not cleared, and on huge pages if it is large.
class Block {
 public:
  Block() = default;
  explicit Block(std::size_t size);

  explicit operator bool() const { return bytes_ != nullptr; }
  [[nodiscard]] std::uint8_t* bytes() const { return bytes_.get(); }

  template <class Item>
  [[nodiscard]] Item* as() const {
    return reinterpret_cast<Item*>(bytes_.get());
  }

 private:
  struct Free {
    void operator()(std::uint8_t* bytes) const { std::free(bytes); }
  };

  std::unique_ptr<std::uint8_t, Free> bytes_;
};

}  // namespace croupier::mastermind
