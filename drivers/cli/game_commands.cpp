#include <fmt/format.h>

#include <random>

#include "drivers/cli/commands.hpp"
#include "drivers/cli/values.hpp"
#include "drivers/play/terminal.hpp"
#include "drivers/show/columns.hpp"
#include "drivers/show/figures.hpp"
#include "drivers/show/run_text.hpp"
#include "engine/core/text.hpp"
#include "engine/rules/rules_file.hpp"
#include "engine/store/result_file.hpp"

namespace croupier {
namespace {

/// `plan` is that of a stored run, if the trial is of one.
void replay_trial(const Invocation& call, const Setup& setup, Stream stream,
                  std::optional<Plan> plan, std::uint64_t trial) {
  Search search;
  const Plan own = setup.game->prepare(search);
  const bool as_json = call.arguments.has("--json");
  if (!as_json) {
    print(fmt::format("Trial {} of {} (seed {}, {})\n", count_text(trial), printable(setup.name),
                      stream.seed, generator_name(stream.generator)));
  }
  Json lines = Json::array();
  try {
    setup.game->replay(plan.value_or(own), stream, trial, [&](const std::string& line) {
      as_json ? lines.push_back(line) : print(printable(line) + '\n');
    });
  } catch (const Error&) {
    throw;
  } catch (...) {
    throw ComputeError(fmt::format("trial {} failed here: {}", trial, current_exception_text()));
  }
  if (!as_json) return;
  print_json({{"command", "replay"},
              {"game", setup.name},
              {"seed", stream.seed},
              {"rng", generator_name(stream.generator)},
              {"trial", trial},
              {"lines", lines}});
}

void replay_stored(const Invocation& call, const std::string& path, std::uint64_t trial) {
  if (call.arguments.has("--set")) {
    throw UsageError(
        fmt::format("--set: {} has rules of its own; name the game instead of the file", path));
  }
  const Result result = load_result(path);
  const Stream asked = call.stream();
  bool has_replayed = false;
  for (const Run& run : result.runs) {
    if (!run.simulation) continue;
    for (const Sampling& sampling : run.simulation->samplings) {
      if (call.arguments.has("--seed") && sampling.stream.seed != asked.seed) continue;
      if (call.arguments.has("--rng") && sampling.stream.generator != asked.generator) continue;
      if (trial >= sampling.trials) continue;
      replay_trial(call, restore_setup(call.catalogue, run_label(run), run.family, run.rules),
                   sampling.stream, run.simulation->plan, trial);
      has_replayed = true;
    }
  }
  if (!has_replayed) {
    throw UsageError(fmt::format(
        "--trial: {} holds no simulation with a trial {}{}; `show` tells what it holds", path,
        trial,
        call.arguments.has("--seed") || call.arguments.has("--rng") ? " of that stream" : ""));
  }
}

}  // namespace

ExitStatus play_command(const Invocation& call) {
  const Setup setup = call.game();
  Stream stream = call.stream();
  if (!call.arguments.has("--seed")) stream.seed = std::random_device()();
  Terminal terminal(call.arguments.text("--brain"));
  call.show_warnings(setup);
  terminal.say_first(fmt::format("Seed {0}: --seed {0} plays this sitting again.", stream.seed));
  Search search;
  if (!setup.game->play(terminal, stream, search)) {
    throw UsageError(fmt::format(
        "{} cannot be played at the terminal; `replay` shows a trial of it", setup.name));
  }
  if (call.arguments.has("--brain") && terminal.recall().is_null()) {
    call.note("warning: --brain: no learner finished a game, so nothing is kept");
  }
  return ExitStatus::kDone;
}

ExitStatus replay_command(const Invocation& call) {
  const auto text = call.arguments.text("--trial");
  if (!text) throw UsageError("replay needs a trial to show; add --trial I, counted from 0");
  const std::uint64_t trial = parse_count(*text, "--trial", 0, kMaxTrials - 1);
  const std::vector<std::string>& operands = call.arguments.operands;
  if (!operands.empty() && (operands.front().ends_with(".h5") || is_hdf5_file(operands.front()))) {
    replay_stored(call, operands.front(), trial);
  } else {
    replay_trial(call, call.game(), call.stream(), std::nullopt, trial);
  }
  return ExitStatus::kDone;
}

ExitStatus games_command(const Invocation& call) {
  Columns columns({"game", "about"});
  Json games = Json::array();
  for (const Family& family : call.catalogue) {
    for (const Preset& preset : family.presets) {
      columns.add({preset.name, preset.summary});
      games.push_back(
          {{"name", preset.name}, {"family", family.name}, {"summary", preset.summary}});
    }
  }
  call.arguments.has("--json") ? print_json({{"command", "games"}, {"games", games}})
                               : print(columns.text());
  return ExitStatus::kDone;
}

ExitStatus rules_command(const Invocation& call) {
  const Setup setup = call.game();
  call.show_warnings(setup);
  if (call.arguments.has("--json")) {
    print_json({{"command", "rules"},
                {"game", setup.name},
                {"family", setup.family},
                {"rules", setup.rules()}});
  } else {
    print(rules_file_text(setup));
  }
  return ExitStatus::kDone;
}

}  // namespace croupier
