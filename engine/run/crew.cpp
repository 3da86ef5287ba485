#include "engine/run/crew.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <future>

namespace croupier {

struct Crew::Arena {
  // Two places are for threads of our own: the leader, and its stand-in while it attends.
  explicit Arena(unsigned threads)
      : limit(tbb::global_control::max_allowed_parallelism, threads),
        arena(static_cast<int>(threads) + 1, 2) {}

  tbb::global_control limit;
  tbb::task_arena arena;
};

Crew::Crew(unsigned threads, StopFlag& stop)
    : threads_(threads), stop_(stop), arena_(std::make_unique<Arena>(threads)) {}

Crew::~Crew() = default;

void Crew::lead(const Action& work) { arena_->arena.execute(work); }

void Crew::attend(const Action& work, const Action& tick, std::chrono::milliseconds period) {
  std::future<void> done = std::async(std::launch::async, [&] { lead(work); });
  try {
    while (done.wait_for(period) != std::future_status::ready) tick();
    tick();
  } catch (...) {
    stop_.request();
    throw;  // the future's destructor waits for the work
  }
  done.get();
}

}  // namespace croupier
