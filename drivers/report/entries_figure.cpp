#include <fmt/format.h>

#include <algorithm>

#include "drivers/report/parts.hpp"
#include "drivers/report/plot.hpp"
#include "drivers/report/sheet.hpp"
#include "drivers/show/figures.hpp"
#include "drivers/show/run_text.hpp"

namespace croupier::report {
namespace {

constexpr std::size_t kMostEntriesDrawn = 400;
constexpr std::size_t kMostEntriesDotted = 100;

/// The entries of a vector that are drawn, each at its place along the axis.
struct Series {
  Axis axis;
  std::vector<std::size_t> entries{};
  std::vector<Spot> reference{};
  std::vector<Spot> means{};  ///< these three only of a simulation
  std::vector<Spot> lower{};
  std::vector<Spot> upper{};
};

/// "win" and "game" for "win_by_game". Without such a joint, the second is empty.
std::pair<std::string, std::string> parts_of_name(const Quantity& quantity) {
  constexpr std::string_view kJoint = "_by_";
  const std::size_t joint = quantity.name.find(kJoint);
  if (joint == std::string::npos) return {quantity.name, ""};
  return {quantity.name.substr(0, joint), quantity.name.substr(joint + kJoint.size())};
}

Series series_of(const Measure& measure, std::size_t stride) {
  const bool is_ring = measure.quantity.layout == Quantity::Layout::kRing;
  Series series{{is_ring ? "square" : parts_of_name(measure.quantity).second, Axis::Kind::kNames}};
  for (std::size_t entry = 0; entry < measure.quantity.size(); entry += stride) {
    const auto place = static_cast<double>(series.entries.size());
    series.entries.push_back(entry);
    series.axis.names.push_back(is_ring ? std::to_string(entry) : measure.quantity.labels[entry]);
    if (measure.entries.empty()) {
      series.reference.push_back({place, measure.mean(entry)});
      continue;
    }
    const EntryFinding& found = measure.entries[entry];
    if (found.reference) series.reference.push_back({place, to_double(*found.reference)});
    series.means.push_back({place, found.estimate.mean});
    series.lower.push_back({place, found.estimate.low});
    series.upper.push_back({place, found.estimate.high});
  }
  return series;
}

std::string entry_tip(const Measure& measure, std::size_t entry) {
  return fmt::format("{}: {:.6g}", measure.quantity.labels[entry], measure.mean(entry));
}

Html draw_curve(const Measure& measure, const Series& series, Panel& panel) {
  const bool is_dotted = series.entries.size() <= kMostEntriesDotted;
  const Ink ink = series.means.empty() ? kReference : kSimulated;
  panel.band(kSimulated, series.lower, series.upper);
  panel.line(kReference, series.reference);
  if (!is_dotted || series.reference.empty()) panel.line(kSimulated, series.means);
  for (std::size_t i = 0; is_dotted && i < series.entries.size(); ++i) {
    panel.dot(ink, {static_cast<double>(i), measure.mean(series.entries[i])},
              entry_tip(measure, series.entries[i]));
  }
  if (measure.quantity.range == Quantity::Range::kZeroOrOne) {
    panel.reach(0);
    panel.reach(1);
  }
  Html legend;
  if (!series.means.empty()) {
    legend =
        key(is_dotted ? Shape::kDot : Shape::kLine, kSimulated, "simulated, with its 95% band");
  }
  if (!series.reference.empty()) legend += key(Shape::kLine, kReference, measure.reference_name());
  return legend;
}

Html draw_bars(const Measure& measure, const Series& series, Panel& panel) {
  const Ink ink = series.means.empty() ? kReference : kSimulated;
  for (std::size_t i = 0; i < series.entries.size(); ++i) {
    panel.bar(ink, {static_cast<double>(i), measure.mean(series.entries[i])},
              entry_tip(measure, series.entries[i]));
  }
  if (series.means.empty()) return key(Shape::kBar, kReference, "exact");
  for (std::size_t i = 0; i < series.means.size(); ++i) {
    panel.whisker(kSimulated, series.lower[i], series.upper[i]);
  }
  for (const Spot& spot : series.reference) panel.dash(kReference, spot);
  Html legend = key(Shape::kBar, kSimulated, "simulated, with its 95% interval");
  if (!series.reference.empty()) legend += key(Shape::kLine, kReference, measure.reference_name());
  return legend;
}

Sheet entries_sheet(const Measure& measure) {
  std::vector<std::string> headings = kEstimateHeadings;
  headings.insert(headings.begin(), measure.quantity.name);
  headings.emplace_back("fraction");
  Sheet sheet(headings);
  for (std::size_t entry = 0; entry < std::min(measure.quantity.size(), Sheet::kMostRows);
       ++entry) {
    sheet.add({measure.quantity.labels[entry]},
              estimate_cells(measure.run, measure.judgement, measure.index, entry),
              {measure.exact != nullptr ? fraction_text(measure.exact->mean[entry]) : ""});
  }
  return sheet;
}

}  // namespace

Html entries_figure(const Measure& measure) {
  const Quantity& quantity = measure.quantity;
  if (!quantity.is_vector() || !measure.is_known()) return {};
  const std::size_t stride = (quantity.size() - 1) / kMostEntriesDrawn + 1;
  const Series series = series_of(measure, stride);
  const std::string what = parts_of_name(quantity).first;

  Figure figure{
      .title = series.axis.title.empty() ? what : fmt::format("{} by {}", what, series.axis.title),
      .is_wide = true};
  std::vector panels{Panel({what})};
  figure.legend = (quantity.layout == Quantity::Layout::kCurve ? draw_curve : draw_bars)(
      measure, series, panels[0]);
  for (std::size_t i = 0; i < series.means.size(); ++i) {
    const std::optional<double> z = measure.entries[series.entries[i]].z;
    if (z) add_residual(panels, {series.means[i].x, *z}, quantity.labels[series.entries[i]]);
  }
  if (panels.size() > 1) {
    figure.caption =
        "About 1 residual in 20 should lie outside the band. They come from the same "
        "trials, so they are not independent. ";
  }
  if (stride > 1) {
    figure.caption += fmt::format("One entry in every {} is drawn.", count_text(stride));
  }
  figure.body = plot(series.axis, panels);
  figure.appendix = entries_sheet(measure).folded(quantity.size());
  return figure.draw();
}

}  // namespace croupier::report
