#include "engine/user/play.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/rules/field.hpp"
#include "engine/user/rulebook.hpp"

namespace croupier {
namespace {

struct GaveUp {};

std::optional<std::uint64_t> ask_option(Conversation& person, const Question& question) {
  const std::string situation = Situation::of(question).text();
  const Menu menu = Menu::of(question);
  if (!menu.words.empty()) {
    return ask_choice(person, fmt::format("{}: {}?", situation, fmt::join(menu.words, ", ")),
                      menu.words);
  }
  const auto most = std::get<std::int64_t>(menu.answer(menu.options - 1));
  return ask_until_valid(person, fmt::format("{}: {} to {}?", situation, menu.least, most),
                         [&](const std::string& entry) {
                           const Field typed{.spelling = entry, .key = question.name.text};
                           return static_cast<std::uint64_t>(typed.integer(menu.least, most)) -
                                  static_cast<std::uint64_t>(menu.least);
                         });
}

}  // namespace

void play_with_person(const Rulebook& rulebook, Conversation& person, Stream stream) {
  const Policy asks = Policy::asking([&](const Question& question) {
    const std::optional<std::uint64_t> option = ask_option(person, question);
    if (!option) throw GaveUp();
    return *option;
  });
  const Listener hears = [&](const std::string& line) {
    if (!rulebook.has_choices() || !line.starts_with("  draw ")) person.say(line);
  };
  try {
    std::uint64_t trial = 0;
    do {
      rulebook.replay(asks, {}, stream, trial++, hears);
    } while (ask_whether(person, "Again?"));
  } catch (const GaveUp&) {
    return;
  }
}

}  // namespace croupier
