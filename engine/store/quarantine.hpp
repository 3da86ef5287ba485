#pragma once

#include <functional>

#include "engine/store/document.hpp"

namespace croupier {

/// Calls `read` in a child process, and gives what it returned. Throws Malformed if it did, or if
/// it crashed or used more than `cpu_seconds`. `read` may take no lock that another thread holds.
Json read_in_quarantine(const std::function<Json()>& read, std::uint64_t cpu_seconds);

}  // namespace croupier
