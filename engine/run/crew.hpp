#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "engine/core/stop.hpp"

namespace croupier {

using Action = std::function<void()>;

inline constexpr unsigned kMaxThreads = 4096;

/// The oneTBB threads of this process. One crew exists at a time.
class Crew {
 public:
  Crew(unsigned threads, StopFlag& stop);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  [[nodiscard]] unsigned threads() const { return threads_; }
  [[nodiscard]] StopFlag& stop() const { return stop_; }

  /// Calls `work` on this thread. Its oneTBB tasks go to the crew.
  void lead(const Action& work);

  /// Has the crew do `work`, while this thread stays free for files and messages: it calls `tick`
  /// once in each `period`, and once at the end. If `tick` throws, a stop is requested.
  void attend(const Action& work, const Action& tick, std::chrono::milliseconds period);

 private:
  struct Arena;

  unsigned threads_;
  StopFlag& stop_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace croupier
