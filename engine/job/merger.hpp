#pragma once

#include "engine/job/result.hpp"

namespace croupier {

/// Joins shards, and runs with other seeds, one file at a time and in any order.
class Merger {
 public:
  /// Throws a UsageError that names both files if their rules differ or their trials overlap.
  void add(Result result, const std::string& file);

  /// Plans every shard of the longest count, so it is incomplete if any are missing.
  [[nodiscard]] const Result& merged() const { return merged_; }

  /// Whether `merged` has every trial of `other`, so that it may replace it.
  [[nodiscard]] bool covers(const Result& other) const;

 private:
  /// Kept only to say which file a later one overlaps.
  struct Source {
    std::string file;
    std::size_t run;
    Stream stream;
    TrialSet trials;
  };

  void add_sampling(std::size_t run, Sampling sampling, const std::string& file);

  Result merged_;
  std::string first_file_;
  std::vector<Source> sources_;
};

/// The shards that a simulation lacks trials of, such as "2/7"; none if it is not made
/// of shards.
std::vector<std::string> missing_shards(const Simulation& simulation);

}  // namespace croupier
