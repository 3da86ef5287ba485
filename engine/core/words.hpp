#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace croupier {

/// `word` in the form in which names are compared: lower case, no accents, `_` for `-` and space,
/// and "color" for "colour".
std::string fold(std::string_view word);

/// Which of `words` was typed. Failing a match once folded, separators are ignored: "AceLow".
std::optional<std::size_t> find_word(std::string_view typed, const std::vector<std::string>& words);

/// The mend for a word that is none of `words`: the nearest if one is near, or else all of them.
std::string suggest(std::string_view typed, const std::vector<std::string>& words);

}  // namespace croupier
