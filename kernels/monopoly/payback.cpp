#include "kernels/monopoly/payback.hpp"

#include <algorithm>

namespace croupier::monopoly {
namespace {

constexpr std::size_t kPaybacksShown = 16;

/// A whole group, with the same number of houses on each street.
struct Investment {
  std::string group;
  std::size_t houses = 0;
  Integer cost = 0;
  Rational rent_per_turn = 0;

  [[nodiscard]] bool pays() const { return rent_per_turn != 0; }
  [[nodiscard]] Rational turns() const { return cost / rent_per_turn; }
};

std::vector<Investment> investments_of(const Board& board, const std::vector<Rational>& landings) {
  std::vector<Investment> investments;
  for (std::uint32_t square = 0; square < board.size(); ++square) {
    const auto& deed = board.squares[square].deed;
    if (!deed) continue;
    const auto first = static_cast<std::size_t>(
        std::ranges::find(investments, deed->group, &Investment::group) - investments.begin());
    for (std::size_t houses = 0; houses < deed->rents.size(); ++houses) {
      if (first + houses == investments.size()) investments.push_back({deed->group, houses});
      Investment& investment = investments[first + houses];
      investment.cost += deed->price + deed->house * static_cast<std::int64_t>(houses);
      // A bare street earns double once its whole group has one owner.
      investment.rent_per_turn += landings[square] * (deed->rents[houses] * (houses == 0 ? 2 : 1));
    }
  }
  return investments;
}

}  // namespace

Solution rank_by_payback(const Board& board, const std::vector<Rational>& landings) {
  const std::vector<Investment> investments = investments_of(board, landings);
  std::vector<std::pair<Rational, std::size_t>> order;
  for (std::size_t i = 0; i < investments.size(); ++i) {
    if (investments[i].pays()) order.emplace_back(investments[i].turns(), i);
  }
  std::ranges::sort(order);

  Table table{"payback",
              "Turns of one opponent that repay a group's land and houses (a hotel is 5)",
              {"rank", "group", "houses", "cost", "rent_per_turn", "turns"}};
  table.rows_shown = kPaybacksShown;
  table.chart = Table::Chart::kBars;
  table.charted = 4;
  const auto add_row = [&](const Investment& investment, const Json& turns) {
    table.rows.push_back({table.rows.size() + 1, investment.group, investment.houses,
                          investment.cost.get_si(), to_double(investment.rent_per_turn), turns});
  };
  for (const auto& [turns, index] : order) add_row(investments[index], to_double(turns));
  for (const Investment& investment : investments) {
    if (!investment.pays()) add_row(investment, "never");
  }

  const std::vector<Json>& best = table.rows.front();
  return {.strategy = {{"group", best[1]}, {"houses", best[2]}, {"turns", best[5]}},
          .tables = {table}};
}

}  // namespace croupier::monopoly
