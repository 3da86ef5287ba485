#include "drivers/cli/interruptions.hpp"

#include <sys/time.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <ctime>

#include "engine/core/environment.hpp"

namespace croupier {
namespace {

StopFlag interrupted;
std::atomic<std::time_t> first_interrupt = 0;

void on_signal(int signal) {
  interrupted.request();
  if (signal != SIGINT) return;
  // Ctrl-C again, a while later, is the way out of rules that never return.
  std::time_t first = 0;
  if (first_interrupt.compare_exchange_strong(first, std::time(nullptr))) return;
  if (std::time(nullptr) < first + 2) return;
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

/// Early enough to save and leave, even on a busy shared disk.
double with_time_to_spare(double seconds) { return seconds - std::min(seconds / 10, 30.0); }

}  // namespace

StopFlag& watch_for_interruptions(std::optional<double> time_limit) {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGALRM}) {
    sigaction(signal, &action, nullptr);
  }
  // A lost terminal is a stop too, unless nohup has said to go on.
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);

  if (const auto end = environment_number("SLURM_JOB_END_TIME")) {
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    const double left = static_cast<double>(*end) - now.count();
    // A time in the past is stale: the job's limit has been raised, or this is not that job.
    if (left > 0 && left < 1e8) time_limit = std::min(time_limit.value_or(left), left);
  }
  if (time_limit) {
    // Never 0, which would turn the timer off.
    const auto microseconds = 1 + static_cast<std::int64_t>(with_time_to_spare(*time_limit) * 1e6);
    const itimerval timer{{0, 0}, {microseconds / 1'000'000, microseconds % 1'000'000}};
    setitimer(ITIMER_REAL, &timer, nullptr);
  }
  return interrupted;
}

}  // namespace croupier
