#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Kept free of the engine's headers, since CLI11 alone is slow enough to compile.

namespace croupier {

struct OptionSpec {
  std::string name;   ///< with its dashes
  std::string value;  ///< what the help calls its value; empty for a flag
  std::string help;
};

/// What followed the command, as typed.
struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>, std::less<>> options;
  std::vector<std::string> unknown_options;

  [[nodiscard]] bool has(std::string_view option) const { return options.contains(option); }

  [[nodiscard]] std::vector<std::string> all(std::string_view option) const {
    return has(option) ? options.find(option)->second : std::vector<std::string>{};
  }

  /// Of an option that is given twice, the later value holds.
  [[nodiscard]] std::optional<std::string> text(std::string_view option) const {
    return has(option) ? std::optional(all(option).back()) : std::nullopt;
  }

  /// What `parse(text, option)` makes of an option's value, if it was given.
  template <class Parse>
  auto read(std::string_view option, Parse parse) const {
    using Value = decltype(parse(std::string(), option));
    return has(option) ? std::optional<Value>(parse(all(option).back(), option)) : std::nullopt;
  }
};

/// Throws a UsageError if an option lacks its value.
Arguments parse_arguments(std::vector<std::string> words, const std::vector<OptionSpec>& options);

}  // namespace croupier
