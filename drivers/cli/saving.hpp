#pragma once

#include <memory>
#include <optional>

#include "drivers/cli/invocation.hpp"
#include "engine/store/atomic_file.hpp"

namespace croupier {

/// The file that a job saves in, locked against other jobs; or nowhere.
struct Destination {
  std::optional<std::string> path;
  std::unique_ptr<FileLock> lock;

  /// The file already holds this very result, so there is nothing to write.
  bool is_up_to_date = false;
};

/// Locks a file, waiting a moment for a job that is just being killed.
Destination claim_file(const std::string& path);

/// Where `-o`, `--no-save` and `--force` send a job, which has been checked to be writable. If that
/// file holds the same runs, `result` takes up their progress.
Destination open_destination(const Invocation& call, Result& result);

/// The same for a result that continues nothing. `may_replace` is asked about a sound file that is
/// in the way of `-o`. `claimed` is that file, if the caller has locked it already.
Destination open_fresh_destination(const Invocation& call, const Result& result,
                                   const std::function<bool(const Result&)>& may_replace,
                                   Destination claimed = {});

/// `name` in letters, digits, `-` and `_` alone, and not too long for a file's name.
std::string plain_name(std::string_view name);

}  // namespace croupier
