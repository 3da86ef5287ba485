#include "kernels/mastermind/tasks.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>

namespace croupier::mastermind {

std::size_t thread_count() {
  return std::min(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
                  static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()));
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 0) return;
  // Isolated, because a cancelled loop would pass for a finished one, and its bound for proved.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::task_group group(context);
  std::atomic<std::size_t> next = 0;

  // Each task offers one more, so threads join as they come free, and a busy team pays for one.
  const std::function<void()> take_turns = [&] {
    if (next + 1 < count) group.run([&] { take_turns(); });
    for (std::size_t i = next++; i < count && !context.is_group_execution_cancelled(); i = next++) {
      work(i);
    }
  };
  group.run_and_wait(take_turns);
}

}  // namespace croupier::mastermind
