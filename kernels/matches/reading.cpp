#include "kernels/matches/reading.hpp"

#include <fmt/format.h>

#include <set>

namespace croupier::matches {
namespace {

constexpr std::int64_t kMaxHeap = 1'000'000;
constexpr std::size_t kMaxMoves = 1000;
constexpr std::int64_t kMaxGames = 10'000;

std::vector<std::uint32_t> read_take(RuleReader& reader) {
  std::set<std::uint32_t> moves;
  for (const Field& item : reader.field("take", {1, 2, 3}).list(1, kMaxMoves)) {
    if (parse_number(item.spelling) == 0) {
      item.fail("with a move of 0 the game need never end; take 1 or more");
    }
    const auto move = static_cast<std::uint32_t>(item.integer(1, kMaxHeap));
    if (!moves.insert(move).second) {
      reader.warn(fmt::format("take lists {} again; it counts once", move));
    }
  }
  reader.keep({"take", moves, "how many matches a move may remove"});
  return {moves.begin(), moves.end()};
}

Style read_opponent(RuleReader& reader) {
  std::vector<std::string> names = style_names();
  if (const auto given = reader.find("opponent"); given && given->is_word(names.front())) {
    given->fail("only the computer can be a learner; write greedy, random or perfect");
  }
  names.erase(names.begin());
  return static_cast<Style>(1 + reader.choice("opponent", names, "greedy, random or perfect"));
}

}  // namespace

std::vector<std::string> style_names() { return {"learner", "greedy", "random", "perfect"}; }

std::string blame_name(Blame blame) {
  return blame == Blame::kLastChoice ? "last-choice" : "last-move";
}

Setting read_setting(RuleReader& reader) {
  Setting setting;
  setting.heap =
      static_cast<std::uint32_t>(reader.integer("heap", 15, 0, kMaxHeap, "matches at the start"));
  setting.moves.take = read_take(reader);
  setting.moves.misere =
      reader.boolean("misere", false, "whoever cannot move wins, rather than loses");
  setting.computer = static_cast<Style>(
      reader.choice("computer", style_names(), "learner, greedy, random or perfect"));
  setting.opponent = read_opponent(reader);
  setting.computer_first =
      reader.choice("first", {"computer", "opponent"}, "computer or opponent") == 0;
  setting.games = static_cast<std::uint32_t>(
      reader.integer("games", 30, 1, kMaxGames,
                     "games in one trial; the learner starts each trial knowing nothing"));
  setting.blame = static_cast<Blame>(reader.choice(
      "blame", {blame_name(Blame::kLastChoice), blame_name(Blame::kLastMove)},
      "what the learner strikes out after a loss: last-choice (the last move from a list) or "
      "last-move (its very last move, unless that was random)"));
  return setting;
}

}  // namespace croupier::matches
