#include "drivers/cli/invocation.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ctime>

#include "drivers/cli/values.hpp"
#include "drivers/cli/version.hpp"
#include "drivers/show/figures.hpp"
#include "engine/core/environment.hpp"
#include "engine/core/text.hpp"
#include "engine/study/grid.hpp"

namespace croupier {

bool Invocation::has_one_game() const {
  return catalogue.size() == 1 && catalogue.front().presets.size() == 1;
}

Setup Invocation::game(const std::vector<Assignment>& point) const {
  if (arguments.operands.empty() && !has_one_game()) {
    throw UsageError(
        fmt::format("no game is named; give a rules file, or one that `{} games` lists", program));
  }
  const std::string& name = arguments.operands.empty() ? catalogue.front().presets.front().name
                                                       : arguments.operands.front();
  try {
    return set_up(catalogue, name, arguments.all("--set"), point);
  } catch (const UsageError& error) {
    // A value that is wrong by itself is named by its own error, but a pair may be wrong together.
    if (point.size() < 2) throw;
    const std::string values = cell_text(describe_point(point));
    throw UsageError(fmt::format("{} (with {})", error.what(), excerpt(values, 200)));
  }
}

Stream Invocation::stream() const {
  Stream stream;
  if (const auto seed = arguments.text("--seed")) {
    stream.seed = parse_count(*seed, "--seed", 0, UINT64_MAX);
  }
  if (const auto name = arguments.text("--rng")) {
    stream.generator = static_cast<Generator>(parse_word(*name, "--rng", {"pcg", "philox"}));
  }
  return stream;
}

Means Invocation::means(Overseer& overseer) const {
  return {catalogue, *workforce, overseer,
          arguments.read("--isa", parse_available_isa).value_or(best_isa()),
          arguments.read("--memory", parse_memory).value_or(Search::kDefaultMemory)};
}

Provenance Invocation::provenance() const {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> time{};
  std::strftime(time.data(), time.size(), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
  return {kVersion, kCommit, printable(command_line), printable(host_name()), time.data()};
}

void Invocation::note(std::string_view line) const {
  if (!arguments.has("--quiet")) {
    std::fprintf(stderr, "%s: %s\n", program.c_str(), printable(line).c_str());
  }
}

void Invocation::show_warnings(const Setup& setup) const {
  for (const std::string& warning : setup.warnings) note("warning: " + warning);
}

void Invocation::refuse_together(std::string_view one, std::string_view other) const {
  if (arguments.has(one) && arguments.has(other)) {
    throw UsageError(fmt::format("{} and {} exclude each other; give one of them", one, other));
  }
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw FileError(fmt::format("cannot write standard output: {}", std::strerror(errno)));
  }
}

}  // namespace croupier
