#include "drivers/cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "engine/core/error.hpp"

namespace croupier {

Arguments parse_arguments(std::vector<std::string> words, const std::vector<OptionSpec>& options) {
  const auto spec_of = [&](std::string_view word) {
    return std::ranges::find(options, word == "-o" ? "--output" : word, &OptionSpec::name);
  };
  const auto operands_only = std::ranges::find(words, "--");
  // CLI11 would take the next option for the missing value.
  for (auto word = words.begin(); word != operands_only; ++word) {
    const auto spec = spec_of(*word);
    if (spec == options.end() || spec->value.empty()) continue;
    if (word + 1 == operands_only || word[1].starts_with("--") || word[1].empty()) {
      throw UsageError(*word + " has no value; write " + *word + " " + spec->value);
    }
  }
  const std::vector<std::string> last_operands(std::min(operands_only + 1, words.end()),
                                               words.end());
  words.erase(operands_only, words.end());

  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  for (const OptionSpec& spec : options) {
    const std::string names = spec.name == "--output" ? "-o,--output" : spec.name;
    if (spec.value.empty()) {
      app.add_flag(names)->disable_flag_override()->take_all();
    } else {
      app.add_option(names)->expected(1)->allow_extra_args(false)->take_all();
    }
  }
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + "; see --help");
  }

  Arguments arguments;
  for (const OptionSpec& spec : options) {
    const CLI::Option& option = *app.get_option(spec.name);
    if (option.count() != 0) arguments.options[spec.name] = option.results();
  }
  for (const std::string& word : app.remaining()) {
    const bool is_option = word.size() > 1 && word.starts_with('-');
    (is_option ? arguments.unknown_options : arguments.operands).push_back(word);
  }
  arguments.operands.insert(arguments.operands.end(), last_operands.begin(), last_operands.end());
  return arguments;
}

}  // namespace croupier
