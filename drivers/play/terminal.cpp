#include "drivers/play/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "drivers/show/colour.hpp"
#include "engine/core/text.hpp"
#include "engine/core/text_file.hpp"

namespace croupier {
namespace {

constexpr std::size_t kMaxBrainMegabytes = 64;

Json read_brain(const std::string& path) {
  if (!std::filesystem::exists(path)) return nullptr;
  const std::string text = read_text_file(path, kMaxBrainMegabytes);
  if (text.empty()) return nullptr;
  if (std::optional<Json> memory = parse_json(text)) return std::move(*memory);
  throw FileError(
      fmt::format("--brain: {} is not a learner's memory; name another file", excerpt(path, 300)));
}

}  // namespace

Terminal::Terminal(std::optional<std::string> brain) : brain_(std::move(brain)) {
  if (!brain_) return;
  lock_.emplace(*brain_);
  check_writable(*brain_);
  memory_ = read_brain(*brain_);
}

void Terminal::say(std::string_view line) {
  std::cout << std::exchange(opening_, {}) << line << '\n';
}

std::optional<std::string> Terminal::ask(std::string_view prompt) {
  std::cout << std::exchange(opening_, {}) << prompt << ' ' << std::flush;
  std::string line;
  std::getline(std::cin, line);
  std::string reply =
      trim(decode_text(line.ends_with('\r') ? line.substr(0, line.size() - 1) : line));
  // A terminal has shown the reply already; a transcript needs it.
  if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0 || !std::cin) say(excerpt(reply));
  if (reply.empty()) return std::nullopt;
  return reply;
}

std::string Terminal::paint(std::string_view text, Colour colour) const {
  return painted(text, colour);
}

void Terminal::remember(const Json& memory) {
  memory_ = memory;
  if (brain_) write_atomically(*brain_, memory.dump() + '\n');
}

}  // namespace croupier
