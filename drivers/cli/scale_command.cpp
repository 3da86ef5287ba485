#include <fmt/format.h>

#include <set>

#include "drivers/cli/commands.hpp"
#include "drivers/cli/conclusion.hpp"
#include "drivers/cli/progress.hpp"
#include "drivers/cli/requests.hpp"
#include "drivers/cli/values.hpp"
#include "drivers/mpi/launch.hpp"
#include "drivers/show/figures.hpp"
#include "engine/core/text.hpp"

namespace croupier {
namespace {

constexpr std::uint64_t kMaxRepeats = 1000;

/// 1, 2, 4 and so on, and then `most` itself.
std::vector<unsigned> doublings(unsigned most) {
  std::vector<unsigned> counts;
  for (unsigned count = 1; count < most; count *= 2) counts.push_back(count);
  counts.push_back(most);
  return counts;
}

struct Measurement {
  Workforce::Size size;
  std::uint64_t trials;
  std::vector<double> seconds{};
  std::string digest{};

  [[nodiscard]] std::uint64_t cores() const { return std::uint64_t{size.ranks} * size.threads; }

  [[nodiscard]] double median() const {
    std::vector<double> sorted = seconds;
    std::ranges::sort(sorted);
    return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
  }

  [[nodiscard]] double rate() const { return static_cast<double>(trials) / median(); }
};

/// More threads in one rank, and then more ranks of the most threads.
std::vector<Measurement> plan_measurements(const Invocation& call, std::uint64_t trials,
                                           bool is_weak) {
  const std::vector<unsigned> threads = threads_to_scale(call.arguments);
  std::vector<Measurement> measurements;
  measurements.reserve(threads.size());
  for (const unsigned count : threads) measurements.push_back({{1, count}, trials});
  for (const unsigned ranks : doublings(call.workforce->size().ranks)) {
    if (ranks > 1) measurements.push_back({{ranks, threads.back()}, trials});
  }
  if (!is_weak) return measurements;
  if (trials > kMaxTrials / measurements.back().cores()) {
    throw UsageError(
        "--trials: for each thread, that makes over 1e15 in all, the limit; ask for fewer");
  }
  for (Measurement& measurement : measurements) measurement.trials *= measurement.cores();
  return measurements;
}

Table scaling_table(const std::vector<Measurement>& measurements, const std::string& title) {
  Table table{"scaling",
              title,
              {"ranks", "threads", "cores", "trials", "seconds", "fastest", "slowest", "rate",
               "speedup", "efficiency", "digest"}};
  const auto rounded = [](double value, double scale) { return std::round(value * scale) / scale; };
  const Measurement& base = measurements.front();
  for (const Measurement& one : measurements) {
    if (one.seconds.empty()) break;
    const double speedup = one.rate() / base.rate();
    const double ideal = static_cast<double>(one.cores()) / static_cast<double>(base.cores());
    table.rows.push_back({one.size.ranks, one.size.threads, one.cores(), one.trials,
                          rounded(one.median(), 1e5), rounded(std::ranges::min(one.seconds), 1e5),
                          rounded(std::ranges::max(one.seconds), 1e5), std::llround(one.rate()),
                          rounded(speedup, 1e3), rounded(speedup / ideal, 1e3), one.digest});
  }
  return table;
}

}  // namespace

std::vector<unsigned> threads_to_scale(const Arguments& arguments) {
  const auto list = arguments.text("--threads");
  if (!list) return doublings(cores_for_rank());
  std::set<unsigned> counts;
  for (const std::string& count : split(*list, ',')) {
    counts.insert(parse_threads(count, "--threads"));
  }
  return {counts.begin(), counts.end()};
}

ExitStatus scale_command(const Invocation& call) {
  const std::string mode = call.arguments.text("--mode").value_or("strong");
  const bool is_weak = parse_word(mode, "--mode", {"strong", "weak"}) == 1;
  const auto repeats =
      parse_count(call.arguments.text("--repeats").value_or("3"), "--repeats", 1, kMaxRepeats);
  const Setup setup = call.game();
  const Run fresh = request_simulation(call, setup);
  auto measurements = plan_measurements(call, fresh.simulation->samplings.front().trials, is_weak);
  call.show_warnings(setup);
  Result result{Command::kScale, {fresh}};
  const Destination destination = open_fresh_destination(call, result, [](const Result& stored) {
    return stored.command == Command::kScale && !stored.complete();
  });

  Progress progress(call);
  // The sizes take turns, so that a spell of noise does not fall on one of them alone.
  for (std::size_t turn = 0; turn < repeats * measurements.size(); ++turn) {
    Measurement& measurement = measurements[turn % measurements.size()];
    Run& run = result.runs.front() = fresh;
    run.simulation->samplings.front().replan(measurement.trials);
    call.workforce->resize(measurement.size);
    carry_out(result, call.means(progress));
    if (!result.complete()) break;
    measurement.seconds.push_back(run.simulation->seconds);
    measurement.digest = digest(run.simulation->tallies());
  }
  progress.clear();
  result.tables.push_back(scaling_table(
      measurements,
      fmt::format("{} scaling of {}: the median of {}, against the first row",
                  is_weak ? "Weak" : "Strong", fresh.game, counted(repeats, "repeat"))));
  return conclude(call, result, destination);
}

}  // namespace croupier
