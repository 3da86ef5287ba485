#include "drivers/mpi/launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "drivers/mpi/post.hpp"
#include "engine/core/environment.hpp"
#include "engine/core/error.hpp"
#include "engine/run/cores.hpp"

namespace croupier {
namespace {

std::uint64_t ranks_on_this_node() {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"}) {
    if (const auto ranks = environment_number(name)) return *ranks;
  }
  const std::uint64_t node = environment_number("SLURM_NODEID").value_or(0);
  return tasks_on_node(environment_text("SLURM_STEP_TASKS_PER_NODE"), node).value_or(1);
}

/// Takes `before` and a number off the front of `text`, if they are there.
std::optional<std::uint64_t> take_number(std::string_view& text, std::string_view before) {
  if (!text.starts_with(before)) return std::nullopt;
  std::uint64_t number = 0;
  const char* start = text.data();
  const auto [end, error] = std::from_chars(start + before.size(), start + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - start));
  return number;
}

}  // namespace

std::optional<std::uint64_t> tasks_on_node(std::string_view list, std::uint64_t node) {
  for (auto tasks = take_number(list, ""); tasks; tasks = take_number(list, ",")) {
    const std::uint64_t nodes = take_number(list, "(x").value_or(1);
    if (node < nodes) return tasks;
    node -= nodes;
    if (list.starts_with(')')) list.remove_prefix(1);
  }
  return std::nullopt;
}

unsigned cores_for_rank() {
  const unsigned usable = usable_cores();
  const std::uint64_t ranks = std::max<std::uint64_t>(ranks_on_this_node(), 1);
  std::uint64_t shared = std::max(std::thread::hardware_concurrency(), usable);
  shared = std::min<std::uint64_t>(shared, cgroup_quota().value_or(shared));
  shared = std::min(shared, environment_number("SLURM_CPUS_ON_NODE").value_or(shared));
  return static_cast<unsigned>(std::clamp<std::uint64_t>((shared + ranks - 1) / ranks, 1, usable));
}

Launch Launch::detect() {
  // Open MPI's own launcher, then Hydra's (MPICH, Intel MPI) and Slurm's PMI-2, then srun.
  for (const auto& [rank_name, size_name] :
       {std::pair{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        std::pair{"PMI_RANK", "PMI_SIZE"}, std::pair{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}) {
    const auto rank = environment_number(rank_name);
    const auto size = environment_number(size_name);
    if (!rank || !size || *rank >= *size) continue;
    const bool is_bare_srun =
        std::string_view(rank_name) == "SLURM_PROCID" && !environment_number("PMIX_RANK");
    return {static_cast<unsigned>(*rank), static_cast<unsigned>(*size), !is_bare_srun};
  }
  return {};
}

void Launch::refuse_copies() const {
  if (ranks <= 1) return;
  if (!Post::is_built_in()) {
    throw UsageError(fmt::format(
        "started as {} ranks, but built without MPI; build with MPI, or give each task its own "
        "--shard and add --no-mpi",
        ranks));
  }
  if (!is_connected) {
    throw UsageError(fmt::format(
        "srun started {} tasks that cannot reach each other; use `srun --mpi=pmix` or mpirun, or "
        "give each task its own --shard and add --no-mpi",
        ranks));
  }
}

}  // namespace croupier
