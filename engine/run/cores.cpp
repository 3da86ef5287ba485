#include "engine/run/cores.hpp"

#include <oneapi/tbb/info.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "engine/core/environment.hpp"

namespace croupier {
namespace {

std::optional<unsigned> quota_of_group(const std::filesystem::path& group) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  // No limit is "max" in v2, which reads as 0, and -1 in v1.
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<unsigned>((quota + period - 1) / period);
}

}  // namespace

std::optional<unsigned> cgroup_quota(const std::filesystem::path& root) {
  std::optional<unsigned> tightest;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(memberships, number, ':') &&
                                              std::getline(memberships, controllers, ':') &&
                                              std::getline(memberships, path);) {
    const bool is_v2 = controllers.empty();
    if (!is_v2 && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    const auto mount = root / "sys/fs/cgroup" / controllers;
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      const auto quota = quota_of_group(mount / group);
      if (quota && (!tightest || *quota < *tightest)) tightest = quota;
      if (group.empty()) break;
    }
  }
  return tightest;
}

unsigned usable_cores() {
  auto cores = static_cast<std::uint64_t>(tbb::info::default_concurrency());
  cores = std::min<std::uint64_t>(cores, cgroup_quota().value_or(cores));
  cores = std::min(cores, environment_number("SLURM_CPUS_PER_TASK").value_or(cores));
  return static_cast<unsigned>(std::max<std::uint64_t>(cores, 1));
}

}  // namespace croupier
