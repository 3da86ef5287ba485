#pragma once

#include <filesystem>
#include <optional>

namespace croupier {

/// The cores that this process may use: the least of its affinity mask, its cgroup's CPU quota and
/// SLURM_CPUS_PER_TASK.
unsigned usable_cores();

/// The tightest CPU quota on this process's cgroup (v1 or v2) and those above it, rounded up to
/// whole cores. `root` is where /proc and /sys are found. oneTBB before 2022.3 ignores quotas.
std::optional<unsigned> cgroup_quota(const std::filesystem::path& root = "/");

}  // namespace croupier
