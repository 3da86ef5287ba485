#include "engine/job/merger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "engine/rules/text.hpp"

namespace croupier {
namespace {

std::optional<std::string> difference(const Run& a, const Run& b) {
  if (a.family != b.family) return fmt::format("they play {} and {}", a.family, b.family);
  for (const auto& rule : a.rules.items()) {
    const Json other = b.rules.value(rule.key(), Json());
    if (other == rule.value()) continue;
    return fmt::format("their rules differ: {} is {} and {}", rule.key(),
                       excerpt(rule.value().dump()), excerpt(other.dump()));
  }
  if (a.rules != b.rules) return "their rules differ";
  if (a.simulation->objective != b.simulation->objective) return "they compare other quantities";
  const bool both_begun = a.simulation->plan && b.simulation->plan;
  const bool same_code = a.quantities == b.quantities &&
                         (!both_begun || (a.simulation->plan == b.simulation->plan &&
                                          a.simulation->batching == b.simulation->batching)) &&
                         (!a.solved || !b.solved || !a.exact || !b.exact ||
                          a.exact->quantities == b.exact->quantities);
  if (!same_code) return fmt::format("their programs play {} in different ways", a.game);
  return std::nullopt;
}

std::optional<std::string> difference(const Result& a, const Result& b) {
  if (a.command != b.command) {
    return fmt::format("they come from `{}` and `{}`", command_name(a.command),
                       command_name(b.command));
  }
  if (a.runs.size() != b.runs.size()) {
    return fmt::format("they hold {} and {} runs", a.runs.size(), b.runs.size());
  }
  for (std::size_t i = 0; i < a.runs.size(); ++i) {
    if (auto cause = difference(a.runs[i], b.runs[i])) return cause;
  }
  return std::nullopt;
}

/// With its tail, which may be all that a short run of a chain has played.
TrialSet trials_played(const Sampling& sampling, const std::optional<Plan>& plan) {
  TrialSet trials = sampling.harvest.done;
  if (!sampling.tail.empty()) {
    trials += TrialSet(plan->trials_per_chunk(), {sampling.tail_trials(*plan), sampling.shard});
  }
  return trials;
}

bool can_merge(Command command) {
  return command == Command::kSimulate || command == Command::kVerify || command == Command::kSweep;
}

}  // namespace

void Merger::add(Result result, const std::string& file) {
  if (!can_merge(result.command)) {
    throw UsageError(fmt::format("{} is a result of `{}`; merge those of simulate, verify or sweep",
                                 file, command_name(result.command)));
  }
  if (first_file_.empty()) {
    first_file_ = file;
    merged_ = result;
    for (Run& run : merged_.runs) {
      run.simulation->samplings.clear();
      run.simulation->seconds = 0;
      run.simulation->precision.reset();
    }
  } else if (const auto cause = difference(merged_, result)) {
    throw UsageError(fmt::format("{} and {} cannot be merged: {}", first_file_, file, *cause));
  }
  for (std::size_t i = 0; i < result.runs.size(); ++i) {
    Run& run = result.runs[i];
    Run& total = merged_.runs[i];
    Simulation part = std::move(*run.simulation);
    if (!total.simulation->plan && part.plan) {
      Simulation begun = part;
      begun.samplings = std::move(total.simulation->samplings);
      begun.seconds = 0;
      begun.precision.reset();
      total = std::move(run);
      total.simulation = std::move(begun);
    }
    total.simulation->seconds += part.seconds;
    for (Sampling& sampling : part.samplings) add_sampling(i, std::move(sampling), file);
  }
}

void Merger::add_sampling(std::size_t run, Sampling sampling, const std::string& file) {
  Simulation& simulation = *merged_.runs[run].simulation;
  const auto order = [](const Sampling& one) {
    return std::tuple(one.stream.seed, one.stream.generator);
  };
  auto total = std::ranges::lower_bound(simulation.samplings, order(sampling), {}, order);
  if (total == simulation.samplings.end() || total->stream != sampling.stream) {
    total = simulation.samplings.insert(total, {sampling.stream});
  }

  const TrialSet trials = trials_played(sampling, simulation.plan);
  const bool tails_clash =
      !sampling.tail.empty() && !total->tail.empty() && sampling.trials == total->trials;
  if (tails_clash || overlap(trials, total->harvest.done)) {
    const auto earlier = std::ranges::find_if(sources_, [&](const Source& source) {
      return source.run == run && source.stream == sampling.stream &&
             overlap(trials, source.trials);
    });
    throw UsageError(fmt::format(
        "{} and {} overlap: both hold some of the same trials of seed {}; leave one of them out",
        earlier != sources_.end() ? earlier->file : first_file_, file, sampling.stream.seed));
  }
  sources_.push_back({file, run, sampling.stream, trials});

  if (sampling.fingerprint.trials == total->fingerprint.trials &&
      sampling.fingerprint.digest != total->fingerprint.digest) {
    throw UsageError(
        fmt::format("{} and {} cannot be merged: their programs play {} in different ways",
                    first_file_, file, merged_.runs[run].game));
  }
  if (sampling.fingerprint.trials > total->fingerprint.trials) {
    total->fingerprint = sampling.fingerprint;
  }
  total->replan(std::max(total->trials, sampling.trials));
  if (sampling.trials == total->trials && !sampling.tail.empty()) total->tail = sampling.tail;
  total->harvest += sampling.harvest;
}

bool Merger::covers(const Result& other) const {
  if (difference(merged_, other)) return false;
  for (std::size_t i = 0; i < other.runs.size(); ++i) {
    const Simulation& ours = *merged_.runs[i].simulation;
    for (const Sampling& theirs : other.runs[i].simulation->samplings) {
      const auto same = std::ranges::find(ours.samplings, theirs.stream, &Sampling::stream);
      if (same == ours.samplings.end()) return false;
      const TrialSet lost =
          trials_played(theirs, other.runs[i].simulation->plan) - trials_played(*same, ours.plan);
      if (lost.size() != 0) return false;
    }
  }
  return true;
}

std::vector<std::string> missing_shards(const Simulation& simulation) {
  std::vector<std::string> names;
  for (const Sampling& sampling : simulation.samplings) {
    if (!simulation.plan || sampling.shard.count != 1) continue;
    const TrialSet planned(simulation.plan->trials_per_chunk(), {{0, sampling.trials}});
    const auto missing = (planned - trials_played(sampling, simulation.plan)).strides();
    std::set<std::uint64_t> indices;
    for (const Stride& stride : missing) indices.insert(stride.shard.index);
    for (const std::uint64_t index : indices) {
      const std::uint64_t count = missing.front().shard.count;
      if (count > 1) names.push_back(fmt::format("{}/{}", index, count));
    }
  }
  return names;
}

}  // namespace croupier
