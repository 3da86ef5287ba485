#pragma once

#include <cstddef>
#include <functional>

namespace croupier::mastermind {

/// How many threads the driver allows.
std::size_t thread_count();

/// Calls `work(i)` for each i below `count`, as oneTBB tasks that take them in rising order. If it
/// returns, every call was made, even if a task around it has thrown meanwhile.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace croupier::mastermind
