#pragma once

#include "drivers/cli/saving.hpp"

namespace croupier {

/// Refuses a path for a tree or a page that cannot be written, or that holds a file which does not
/// have the `opening` of one.
void check_export(const Invocation& call, const std::string& path, std::string_view opening);

/// Refuses, before any work, clashing ways of printing, and files that must not be written.
void check_output_options(const Invocation& call);

/// Prints a result as the options ask, exports its tree, and gives the status that its run earned.
ExitStatus present(const Invocation& call, const Result& result,
                   const std::optional<std::string>& file);

/// Saves and presents. If saving fails, the result is still printed before the error is thrown.
ExitStatus conclude(const Invocation& call, Result& result, const Destination& destination);

/// Carries out what `result` lacks, with progress and checkpoints, and concludes.
ExitStatus run_to_conclusion(const Invocation& call, Result& result,
                             const Destination& destination);

}  // namespace croupier
