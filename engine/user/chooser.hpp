#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <type_traits>
#include <utility>

namespace croupier {

/// FNV-1a.
constexpr std::uint64_t hash_word(std::string_view word) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char letter : word) hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x100000001B3;
  return hash;
}

/// A name in the rules. It is hashed when they are compiled, so a choice costs no work on text.
struct Label {
  consteval Label(const char* literal) : text(literal), hash(hash_word(literal)) {}

  const char* text;
  std::uint64_t hash;
};

/// One thing that the player is shown: `{"total", total}`.
struct Seen {
  template <class Value>
  constexpr Seen(Label name, Value shown) : label(name), value(static_cast<std::int64_t>(shown)) {
    static_assert(std::is_integral_v<Value> || std::is_enum_v<Value>,
                  "croupier: a player is shown integers, bools and enums; to choose on a real "
                  "number, compare it with a named rule");
  }

  Label label;
  std::int64_t value;
};

/// A situation's key is the hash of its choice's name, plus this for each thing seen.
constexpr std::uint64_t hash_seen(std::uint64_t name, std::int64_t value) {
  // The finaliser of SplitMix64.
  std::uint64_t hash = name + static_cast<std::uint64_t>(value) * 0x9E3779B97F4A7C15;
  hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ hash >> 27) * 0x94D049BB133111EB;
  return hash ^ hash >> 31;
}

/// A choice as the rules put it. Its options are numbered from 0.
struct Question {
  Label name;
  std::span<const Seen> seen;
  std::span<const Label> words;  ///< of the options; none if they are numbers
  std::int64_t least;            ///< the number that option 0 stands for
  std::uint64_t options;
  std::optional<std::uint64_t> habit;

  [[nodiscard, gnu::always_inline]] std::uint64_t key() const {
    std::uint64_t sum = name.hash;
    for (const Seen& one : seen) sum += hash_seen(one.label.hash, one.value);
    return sum;
  }
};

/// The `player` that rules ask to choose. Each choice has a name, a list of what the player is
/// shown, on which alone a policy may depend, and optionally the answer of a rule of thumb.
template <class Answer>
class Chooser {
 public:
  using View = std::initializer_list<Seen>;

  /// `answer(question)` gives the number of an option.
  explicit Chooser(Answer answer) : answer_(std::move(answer)) {}

  bool whether(Label name, View seen = {}, std::optional<bool> habit = {}) {
    static constexpr std::array<Label, 2> kWords{"yes", "no"};
    return ask(name, seen, kWords, 0, 1, habit ? Habit(*habit ? 0 : 1) : Habit()) == 0;
  }

  /// An index into `words`.
  int which(Label name, std::initializer_list<Label> words, View seen = {},
            std::optional<std::int64_t> habit = {}) {
    return static_cast<int>(ask(name, seen, words, 0, std::ssize(words) - 1, habit));
  }

  /// A number from `least` to `most`.
  template <std::integral Least, std::integral Most>
  auto how_many(Label name, Least least, Most most, View seen = {},
                std::optional<std::int64_t> habit = {}) {
    return static_cast<std::common_type_t<Least, Most>>(ask(name, seen, {}, least, most, habit));
  }

 private:
  using Habit = std::optional<std::int64_t>;

  [[gnu::always_inline]] std::int64_t ask(Label name, View seen, std::span<const Label> words,
                                          std::int64_t least, std::int64_t most, Habit habit) {
    if (most < least) throw std::invalid_argument("the rules offered a choice with no option");
    if (habit && (*habit < least || *habit > most)) {
      throw std::invalid_argument("the rules gave a habit that is none of the options");
    }
    // In unsigned arithmetic, which is right for any range.
    const auto first = static_cast<std::uint64_t>(least);
    Question question{name, seen, words, least, static_cast<std::uint64_t>(most) - first + 1, {}};
    if (habit) question.habit = static_cast<std::uint64_t>(*habit) - first;
    return static_cast<std::int64_t>(first + answer_(question));
  }

  Answer answer_;
};

}  // namespace croupier
