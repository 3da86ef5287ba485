#pragma once

#include <filesystem>
#include <string_view>

#include "engine/core/error.hpp"

namespace croupier {

/// The file that a write to `path` replaces or makes: past any symbolic link, since a rename would
/// replace the link and not the file. Throws a FileError.
std::filesystem::path real_target(const std::filesystem::path& path);

/// Replaces a file so that, whatever happens, it holds either all its old bytes or all the new.
/// Throws a FileError.
void write_atomically(const std::filesystem::path& path, std::string_view bytes);

/// Throws now the FileError that `write_atomically` would throw later. Changes nothing.
void check_writable(const std::filesystem::path& path);

struct FileBusy : FileError {
  using FileError::FileError;
};

/// Keeps other jobs off a file for as long as it lives, by a lock on a hidden file beside it.
/// Where the file system has no locks it does nothing: two jobs then waste work, but each still
/// writes only whole files of its own trials.
class FileLock {
 public:
  /// Throws FileBusy if another process holds the lock, or some other FileError.
  explicit FileLock(const std::filesystem::path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  std::filesystem::path lock_;
  int descriptor_ = -1;
};

}  // namespace croupier
