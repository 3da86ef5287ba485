#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace croupier {

/// How this process was started, from its environment alone: a plain run never starts MPI.
struct Launch {
  unsigned rank = 0;
  unsigned ranks = 1;

  /// False for tasks that `srun` started with no way to find each other.
  bool is_connected = true;

  static Launch detect();

  /// Throws a UsageError if these ranks would each run a copy of the job.
  void refuse_copies() const;
};

/// The threads to run by default: the usable cores, or fewer if the launcher has left several ranks
/// on the same ones.
unsigned cores_for_rank();

/// How many tasks Slurm's list, such as "4(x2),3", puts on a node; nothing if it does not say.
std::optional<std::uint64_t> tasks_on_node(std::string_view list, std::uint64_t node);

}  // namespace croupier
