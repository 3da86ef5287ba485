#include "engine/store/quarantine.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

namespace croupier {
namespace {

/// A child that fails leaves no core file and prints nothing. Nor does it outlive its parent, whose
/// locks it shares.
void confine(std::uint64_t cpu_seconds) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit time{cpu_seconds, cpu_seconds};
  const rlimit nothing{0, 0};
  setrlimit(RLIMIT_CPU, &time);
  setrlimit(RLIMIT_CORE, &nothing);
  if (std::freopen("/dev/null", "w", stderr) == nullptr) close(STDERR_FILENO);
}

/// Writes a document, or the text of a refusal. MessagePack keeps every bit of numbers and texts.
[[noreturn]] void answer_and_exit(const std::function<Json()>& read, int pipe) noexcept {
  Json answer = kUnreadable;
  try {
    answer = read();
  } catch (const Malformed& error) {
    answer = error.what();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the answer is already set
  }
  const std::vector<std::uint8_t> bytes = Json::to_msgpack(answer);
  std::FILE* out = fdopen(pipe, "wb");
  std::fwrite(bytes.data(), 1, bytes.size(), out);
  std::fclose(out);
  _exit(0);  // the parent's locks, drafts and buffers are not the child's to clean up
}

std::string read_to_end(int pipe) {
  std::string bytes;
  std::array<char, 1 << 14> piece{};
  for (;;) {
    const ssize_t count = read(pipe, piece.data(), piece.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return bytes;
    if (count > 0) bytes.append(piece.data(), static_cast<std::size_t>(count));
  }
}

}  // namespace

Json read_in_quarantine(const std::function<Json()>& read, std::uint64_t cpu_seconds) {
  std::array<int, 2> ends{-1, -1};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  const int error = errno;
  if (child == 0) {
    close(ends[0]);
    // If standard error was closed, the pipe may have its number.
    const int pipe = fcntl(ends[1], F_DUPFD, STDERR_FILENO + 1);
    confine(cpu_seconds);
    answer_and_exit(read, pipe);
  }
  close(ends[1]);
  const std::string bytes = child > 0 ? read_to_end(ends[0]) : "";
  close(ends[0]);
  if (child < 0) throw std::system_error(error, std::generic_category(), "cannot start a process");
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;

  Json answer = Json::from_msgpack(bytes, /*strict=*/true, /*allow_exceptions=*/false);
  if (!answer.is_object()) {
    throw Malformed(answer.is_string() ? answer.get<std::string>() : kUnreadable);
  }
  return answer;
}

}  // namespace croupier
