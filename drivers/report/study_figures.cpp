#include <fmt/format.h>

#include <algorithm>

#include "drivers/report/parts.hpp"
#include "drivers/report/plot.hpp"
#include "drivers/report/table_cells.hpp"

namespace croupier::report {
namespace {

constexpr double kWidestLinearRange = 16;

/// A figure of merit that is in proportion to the rate, with its spread over the repeats.
void draw_timings(const Table& table, std::string_view merit, Panel& panel) {
  const std::vector<double> cores = column_numbers(table, "cores");
  const std::vector<double> merits = column_numbers(table, merit);
  const std::vector<double> median = column_numbers(table, "seconds");
  const std::vector<double> fastest = column_numbers(table, "fastest");
  const std::vector<double> slowest = column_numbers(table, "slowest");
  std::vector<Spot> spots;
  for (std::size_t i = 0; i < cores.size(); ++i) {
    spots.push_back({cores[i], merits[i]});
    const double work = merits[i] * median[i];
    if (fastest[i] > 0)
      panel.whisker(kSimulated, {cores[i], work / slowest[i]}, {cores[i], work / fastest[i]});
    panel.dot(kSimulated, spots.back(), fmt::format("{:g} on {:g}", merits[i], cores[i]));
  }
  panel.line(kSimulated, spots);
}

}  // namespace

Html scaling_figures(const Table& table) {
  const std::vector<double> cores = column_numbers(table, "cores");
  if (cores.empty() || !(cores.front() > 0)) return {};
  const double ideal = cores.back() / cores.front();
  const bool is_long = ideal > kWidestLinearRange;
  const Axis across{"cores", is_long ? Axis::Kind::kLogarithmic : Axis::Kind::kWhole};
  const Html legend = html("{}{}", key(Shape::kDot, kSimulated, "median, slowest to fastest"),
                           key(Shape::kLine, kReference, "ideal"));

  Panel speedup(
      {"rate, over the first's", is_long ? Axis::Kind::kLogarithmic : Axis::Kind::kLinear}, 16);
  speedup.line(kReference, {{cores.front(), 1}, {cores.back(), ideal}});
  speedup.reach(0);
  draw_timings(table, "speedup", speedup);

  Panel efficiency({"speed-up, over the ideal"}, 16);
  efficiency.level(kReference, 1);
  efficiency.reach(0);
  draw_timings(table, "efficiency", efficiency);
  return html("{}{}", Figure{"Speed-up", legend, plot(across, {speedup})}.draw(),
              Figure{"Efficiency", legend, plot(across, {efficiency})}.draw());
}

Html race_figure(const Table& table) {
  const std::vector<double> trials = column_numbers(table, "trials_each");
  const std::vector<double> runners = column_numbers(table, "runners");
  if (trials.size() < 2 || !(trials.front() > 0)) return {};
  Panel panel({"candidates still running", Axis::Kind::kLogarithmic});
  std::vector<Spot> spots;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    spots.push_back({trials[i], runners[i]});
    panel.dot(kSimulated, spots.back(), fmt::format("round {}: {:g}", i + 1, runners[i]));
  }
  panel.line(kSimulated, spots);
  panel.reach(1);
  return Figure{.title = "The field narrows",
                .body = plot({"trials each", Axis::Kind::kLogarithmic}, {panel})}
      .draw();
}

}  // namespace croupier::report
