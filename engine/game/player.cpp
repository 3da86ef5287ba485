#include "engine/game/player.hpp"

#include <fmt/format.h>

namespace croupier {

void blame_trial(std::uint64_t trial) {
  std::string cause = "the rules threw something that is no std::exception";
  try {
    throw;
  } catch (const Stopped&) {
    throw;
  } catch (const std::exception& error) {
    cause = error.what();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the cause is already set
  }
  throw ComputeError(
      fmt::format("trial {0} failed: {1}; `replay` with --trial {0} shows it", trial, cause));
}

}  // namespace croupier
