#include "engine/core/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "engine/core/text.hpp"

namespace croupier {
namespace {

constexpr std::size_t kLongestCompared = 64;
constexpr std::size_t kMostWordsListed = 16;

// The plain letter under each of U+00C0 to U+017F, or a dot where there is none.
constexpr char32_t kFirstAccented = 0xC0;
constexpr std::string_view kUnaccented =
    "aaaaaaaceeeeiiiidnooooo.ouuuuy.saaaaaaaceeeeiiiidnooooo.ouuuuy.y"
    "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiiiiijjkkklllllll"
    "lllnnnnnnnnnoooooooorrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";
static_assert(kUnaccented.size() == 0x180 - kFirstAccented);

bool is_combining_accent(char32_t letter) { return letter >= 0x300 && letter < 0x370; }

char32_t fold_letter(char32_t letter) {
  const bool is_dash = letter == '-' || (letter >= U'‐' && letter <= U'—');
  if (is_dash || is_blank(letter)) return '_';
  if (letter == U'’') return '\'';
  const bool is_capital = (letter >= 'A' && letter <= 'Z') || (letter >= U'Α' && letter <= U'Ω') ||
                          (letter >= U'А' && letter <= U'Я');
  if (is_capital) return letter + 0x20;
  const std::size_t accented = letter - kFirstAccented;
  if (accented < kUnaccented.size() && kUnaccented[accented] != '.') return kUnaccented[accented];
  return letter;
}

std::string without_separators(std::string folded) {
  std::erase(folded, '_');
  return folded;
}

/// Letters to add, drop, change or swap with a neighbour.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] != b[j - 1] ? 1 : 0)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string fold(std::string_view word) {
  std::u32string letters;
  for (const char32_t letter : to_code_points(trim(word))) {
    if (!is_combining_accent(letter)) letters += fold_letter(letter);
    if (letters.ends_with(U"colour")) letters.erase(letters.size() - 2, 1);
  }
  return to_utf8(letters);
}

std::optional<std::size_t> find_word(std::string_view typed,
                                     const std::vector<std::string>& words) {
  const std::string folded = fold(typed);
  const std::string joined = without_separators(folded);
  std::optional<std::size_t> loose_match;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string word = fold(words[i]);
    if (word == folded) return i;
    // A leading dash may be a minus sign.
    if (!loose_match && !folded.starts_with('_') && without_separators(word) == joined) {
      loose_match = i;
    }
  }
  return loose_match;
}

std::string suggest(std::string_view typed, const std::vector<std::string>& words) {
  if (words.empty()) return "remove it";
  const std::string folded = fold(typed).substr(0, kLongestCompared);
  const auto distance = [&](const std::string& word) {
    return edit_distance(folded, fold(word).substr(0, kLongestCompared));
  };
  const std::string& nearest = *std::ranges::min_element(words, {}, distance);
  if (2 * distance(nearest) <= std::max(folded.size(), nearest.size())) {
    return fmt::format("did you mean \"{}\"?", nearest);
  }
  const std::span listed(words.data(), std::min(words.size(), kMostWordsListed));
  return fmt::format("use one of: {}{}", fmt::join(listed, ", "),
                     listed.size() < words.size() ? ", ..." : "");
}

}  // namespace croupier
