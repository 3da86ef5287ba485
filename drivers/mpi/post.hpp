#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "engine/core/json.hpp"

namespace croupier {

/// How often a rank looks for letters. MPI's own waits spin, which would take a core from the game.
inline constexpr std::chrono::milliseconds kPostPeriod{2};

/// An added pause while no letter can be urgent. Waking at every period costs 2% of a core.
inline constexpr std::chrono::duration<double> kPostNap{0.025};

struct Letter {
  unsigned from;
  Json body;
};

/// MPI, as letters between ranks. Those from one rank arrive in order. Making a Post starts MPI and
/// destroying it ends MPI; only the thread that made it may use it.
class Post {
 public:
  static bool is_built_in();

  Post();
  Post(const Post&) = delete;
  Post& operator=(const Post&) = delete;
  ~Post();

  [[nodiscard]] unsigned rank() const { return rank_; }
  [[nodiscard]] unsigned ranks() const { return ranks_; }

  /// Neither waits for the other side.
  void send(unsigned to, const Json& body);
  std::optional<Letter> receive();

 private:
  struct Boxes;

  unsigned rank_ = 0;
  unsigned ranks_ = 1;
  std::unique_ptr<Boxes> boxes_;
};

}  // namespace croupier
