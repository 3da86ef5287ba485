#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "drivers/report/parts.hpp"
#include "drivers/report/plot.hpp"
#include "drivers/report/sheet.hpp"
#include "drivers/show/distribution.hpp"
#include "drivers/show/figures.hpp"

namespace croupier::report {
namespace {

constexpr std::size_t kMostBins = 64;
constexpr std::size_t kFewBins = 10;
constexpr double kLeastVisibleShare = 0.004;  // of the tallest bar
constexpr double kLeastExpected = 5;          // below it a count is far from normal

double bin_height(const Bin& bin) { return bin.exact ? to_double(*bin.exact) : *bin.simulated; }

/// Whether a linear scale would hide a value that matters: one of a few, or a far outlier that
/// holds much of the variance. The thin tails of a bell do not.
bool needs_logarithms(const std::vector<Bin>& bins, const Measure& measure) {
  constexpr double kHeavySkew = 2;
  const double tallest = bin_height(std::ranges::max(bins, {}, bin_height));
  const bool hides =
      bin_height(std::ranges::min(bins, {}, bin_height)) < tallest * kLeastVisibleShare;
  const bool is_skewed =
      !measure.entries.empty() && std::abs(measure.entries[0].estimate.skewness) > kHeavySkew;
  return hides && (bins.size() <= kFewBins || is_skewed);
}

/// The binomial standard errors by which a bin's share misses its odds.
std::optional<double> bin_residual(const Bin& bin, double samples) {
  if (!bin.simulated || !bin.exact) return std::nullopt;
  const double odds = to_double(*bin.exact);
  if (std::min(odds, 1 - odds) * samples < kLeastExpected) return std::nullopt;
  return (*bin.simulated - odds) / std::sqrt(odds * (1 - odds) / samples);
}

void draw_bin(const Bin& bin, double place, bool is_logarithmic, const std::string& tip,
              Panel& panel) {
  if (bin.simulated && !is_logarithmic) panel.bar(kSimulated, {place, *bin.simulated}, tip);
  if (bin.exact && !bin.simulated && !is_logarithmic) {
    panel.bar(kReference, {place, bin_height(bin)}, tip);
  } else if (bin.exact && *bin.exact > 0) {
    panel.dash(kReference, {place, bin_height(bin)}, tip);
  }
  if (bin.simulated > 0 && is_logarithmic) panel.dot(kSimulated, {place, *bin.simulated}, tip);
}

Html distribution_legend(const Bin& bin, bool is_logarithmic) {
  Html legend;
  if (bin.simulated)
    legend += key(is_logarithmic ? Shape::kDot : Shape::kBar, kSimulated, "simulated");
  if (bin.exact) {
    legend +=
        key(bin.simulated || is_logarithmic ? Shape::kLine : Shape::kBar, kReference, "exact");
  }
  return legend;
}

}  // namespace

Html distribution_figure(const Measure& measure) {
  if (measure.quantity.range == Quantity::Range::kZeroOrOne) return {};  // the mean says it all
  const std::vector<Bin> bins = bin_distribution(measure.run, measure.index, kMostBins);
  if (bins.size() < 2) return {};
  const auto samples =
      static_cast<double>(bins[0].simulated ? measure.run.simulation->trials_done() : 0);
  const bool is_logarithmic = needs_logarithms(bins, measure);

  Axis values{measure.quantity.name, Axis::Kind::kNames};
  std::vector panels{
      Panel({"probability", is_logarithmic ? Axis::Kind::kLogarithmic : Axis::Kind::kLinear})};
  Sheet sheet({measure.quantity.name, "simulated", "exact", "fraction", "residual"});
  bool has_spans = false;
  for (const Bin& bin : bins) {
    const auto place = static_cast<double>(values.names.size());
    values.names.push_back(bin.label.substr(0, bin.label.find(' ')));
    has_spans = has_spans || values.names.back() != bin.label;
    const std::string simulated = bin.simulated ? fmt::format("{:#.6g}", *bin.simulated) : "";
    const std::string exact = bin.exact ? fmt::format("{:#.6g}", to_double(*bin.exact)) : "";
    draw_bin(bin, place, is_logarithmic,
             fmt::format("{}: {}", bin.label, bin.simulated ? simulated : exact), panels[0]);
    const std::optional<double> residual = bin_residual(bin, samples);
    const std::string z = residual ? fmt::format("{:+.2f}", *residual) : "";
    if (residual && panels.size() == 1) panels.push_back(Panel::of_residuals());
    if (residual)
      panels[1].dot(kSimulated, {place, *residual}, fmt::format("{}: {}", bin.label, z));
    sheet.add({bin.label, simulated, exact, bin.exact ? fraction_text(*bin.exact) : "", z});
  }
  std::string caption = has_spans ? "Values are gathered in spans of one width, each named by its "
                                    "lowest; empty spans are left out."
                                  : "The values that occur stand in order, evenly spaced.";
  if (panels.size() > 1) {
    caption +=
        " Residuals are binomial, where 5 or more trials are expected; 1 in 20 should lie "
        "outside the band.";
  }
  return Figure{"Distribution of " + measure.quantity.name,
                distribution_legend(bins[0], is_logarithmic), plot(values, panels), caption,
                sheet.folded(bins.size())}
      .draw();
}

}  // namespace croupier::report
