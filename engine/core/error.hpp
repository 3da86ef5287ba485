#pragma once

#include <stdexcept>
#include <string>

namespace croupier {

enum class ExitStatus {
  kDone = 0,
  kDisagrees = 1,
  kUsage = 2,
  kFile = 3,
  kFailed = 4,
  kIncomplete = 75,  // EX_TEMPFAIL, which schedulers can be told to requeue on
};

/// A failure to show to the user: one line with the cause, the place and the mend.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  [[nodiscard]] ExitStatus status() const noexcept { return status_; }

  /// The message, for a caller that knows a better mend than the one after its last semicolon.
  [[nodiscard]] std::string with_mend(const std::string& mend) const {
    const std::string message = what();
    return message.substr(0, message.rfind("; ")) + "; " + mend;
  }

 private:
  ExitStatus status_;
};

/// Bad options or bad rules.
struct UsageError : Error {
  explicit UsageError(const std::string& message) : Error(ExitStatus::kUsage, message) {}

 protected:
  UsageError(ExitStatus status, const std::string& message) : Error(status, message) {}
};

/// The rules are sound, but their exact answer is past a limit. A simulation can still run.
struct OutOfReach : UsageError {
  using UsageError::UsageError;
};

/// The rules threw while they were being enumerated. A simulation can still run, to name a trial.
struct FailedPath : OutOfReach {
  explicit FailedPath(const std::string& message) : OutOfReach(ExitStatus::kFailed, message) {}
};

struct FileError : Error {
  explicit FileError(const std::string& message) : Error(ExitStatus::kFile, message) {}
};

struct ComputeError : Error {
  explicit ComputeError(const std::string& message) : Error(ExitStatus::kFailed, message) {}
};

/// What the exception being handled says. A user's rules may throw anything at all.
inline std::string current_exception_text() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "the rules threw something that is no std::exception";
  }
}

}  // namespace croupier
