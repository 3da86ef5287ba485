#include "kernels/draws/sitting.hpp"

#include <fmt/ranges.h>

#include "engine/game/sitting.hpp"
#include "kernels/draws/solver.hpp"

namespace croupier::draws {
namespace {

constexpr std::size_t kMostValuesTold = 30;

void greet(Conversation& person, const Rules& rules) {
  person.say(rules.values.size() <= kMostValuesTold
                 ? fmt::format("Each draw is one of {}.", fmt::join(rules.values, " "))
                 : fmt::format("Each draw is one of {} values from {} to {}.", rules.values.size(),
                               rules.values.front(), rules.values.back()));
  person.say(
      fmt::format("Keep it as your gain, or draw again. Refusals allowed: {}.", rules.offers()));
  if (rules.cost() != 0) person.say(fmt::format("Each refusal costs {}.", to_string(rules.cost())));
}

std::string judge_move(std::int64_t value, bool kept, const Rational& refusal_worth) {
  const bool best = value == refusal_worth || kept == (value > refusal_worth);
  const std::string verdict =
      best ? "That was the best move"
           : fmt::format("The best move was to {}", kept ? "draw again" : "keep it");
  return fmt::format("{}: drawing again is worth {:.6g} on average.", verdict,
                     to_double(refusal_worth));
}

/// The gain, in units. Nothing if the person gives up.
std::optional<std::int64_t> play_game(Conversation& person, const Rules& rules,
                                      const std::vector<BestOffer>& best, TableChance& chance) {
  auto draws = rules.start(chance);
  for (std::size_t offer = 0; offer < rules.offers(); ++offer) {
    const std::int64_t value = rules.values[draws.next()];
    person.say(fmt::format("Offer {} of {}: {}", offer + 1, rules.offers(),
                           person.paint(std::to_string(value), Colour::kCyan)));
    const auto word = ask_choice(person, "Keep it? (yes, no)", {"yes", "no", "keep", "draw"});
    if (!word) return std::nullopt;
    const bool kept = *word % 2 == 0;
    person.say(person.paint(judge_move(value, kept, best[offer].refusal_worth), Colour::kFaint));
    if (kept) return rules.gain_in_units(value, offer);
  }
  return rules.take_last(chance, draws);
}

}  // namespace

void play_with(Conversation& person, const Rules& rules, Stream stream) {
  const std::vector<BestOffer> best = best_offers(rules);
  Rules at_best = rules;
  use_best_thresholds(at_best);
  const double best_mean = to_double(mean_gain(rules, at_best.thresholds));
  greet(person, rules);
  Rational total;
  std::uint64_t games = 0;
  play_rounds(person, stream, [&](TableChance& chance) {
    const auto units = play_game(person, rules, best, chance);
    if (!units) return false;
    const Rational gain = fraction(*units, rules.scale);
    total += gain;
    person.say(person.paint(fmt::format("You gain {}.", to_string(gain)), Colour::kGreen));
    person.say(fmt::format("Your average is {:.6g}; the best play expects {:.6g}.",
                           to_double(total / ++games), best_mean));
    return true;
  });
}

}  // namespace croupier::draws
