#include <fmt/format.h>

#include "drivers/cli/commands.hpp"
#include "drivers/cli/values.hpp"
#include "drivers/show/figures.hpp"
#include "drivers/show/run_text.hpp"
#include "drivers/show/views.hpp"
#include "engine/core/text.hpp"
#include "engine/store/result_file.hpp"

namespace croupier {
namespace {

/// Prints the trial as it goes, so that a failure has its draws before it; or gives it as JSON.
/// `run` has a plan if it was stored.
Json replay_trial(const Invocation& call, const Run& run, Stream stream, std::uint64_t trial) {
  const Setup setup = restore_setup(call.catalogue, run.game, run.family, run.rules);
  Search search;
  const Plan own = setup.game->prepare(search);
  const bool as_json = call.arguments.has("--json");
  if (!as_json) {
    print(fmt::format("Trial {} of {} (seed {}, {})\n", count_text(trial),
                      printable(run_label(run)), stream.seed, generator_name(stream.generator)));
  }
  Json lines = Json::array();
  const Listener listener = [&](const std::string& line) {
    as_json ? lines.push_back(line) : print(printable(line) + '\n');
  };
  try {
    setup.game->replay(run.simulation ? run.simulation->plan.value_or(own) : own, stream, trial,
                       listener);
  } catch (const Error&) {
    throw;
  } catch (...) {
    throw ComputeError(fmt::format("trial {} failed here: {}", trial, current_exception_text()));
  }
  Json json{{"format", kJsonFormat}, {"command", "replay"}, {"game", run.game}};
  if (!run.point.is_null()) json["point"] = run.point;
  json.update({{"seed", stream.seed},
               {"rng", generator_name(stream.generator)},
               {"trial", trial},
               {"lines", lines}});
  return json;
}

/// In each run and each stream of the file that has such a trial.
Json replay_stored(const Invocation& call, const std::string& path, std::uint64_t trial) {
  if (call.arguments.has("--set")) {
    throw UsageError(
        fmt::format("--set: {} has rules of its own; name the game instead of the file", path));
  }
  const Result result = load_result(path);
  const Stream asked = call.stream();
  Json replays = Json::array();
  for (const Run& run : result.runs) {
    if (!run.simulation) continue;
    for (const Sampling& sampling : run.simulation->samplings) {
      if (call.arguments.has("--seed") && sampling.stream.seed != asked.seed) continue;
      if (call.arguments.has("--rng") && sampling.stream.generator != asked.generator) continue;
      if (trial < sampling.trials) {
        replays.push_back(replay_trial(call, run, sampling.stream, trial));
      }
    }
  }
  if (replays.empty()) {
    throw UsageError(fmt::format(
        "--trial: {} holds no simulation with a trial {}{}; `show` tells what it holds", path,
        trial,
        call.arguments.has("--seed") || call.arguments.has("--rng") ? " of that stream" : ""));
  }
  if (!lists_runs(result) && replays.size() == 1) return replays.front();
  return {{"format", kJsonFormat}, {"command", "replay"}, {"runs", replays}};
}

Json replay_game(const Invocation& call, std::uint64_t trial) {
  const Setup setup = call.game();
  return replay_trial(call, {setup.name, setup.family, setup.rules(), {}}, call.stream(), trial);
}

}  // namespace

ExitStatus replay_command(const Invocation& call) {
  const auto text = call.arguments.text("--trial");
  if (!text) throw UsageError("replay needs a trial to show; add --trial I, counted from 0");
  const std::uint64_t trial = parse_count(*text, "--trial", 0, kMaxTrials - 1);
  const std::string operand =
      call.arguments.operands.empty() ? "" : call.arguments.operands.front();
  const bool is_stored = operand.ends_with(".h5") || is_hdf5_file(operand);
  const Json json = is_stored ? replay_stored(call, operand, trial) : replay_game(call, trial);
  if (call.arguments.has("--json")) print_json(json);
  return ExitStatus::kDone;
}

}  // namespace croupier
