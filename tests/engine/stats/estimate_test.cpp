#include "engine/stats/estimate.hpp"

#include <numbers>

#include "engine/stats/spread.hpp"
#include "engine/tally/accumulators.hpp"
#include "tests/catch.hpp"

namespace croupier {
namespace {

Estimate estimate_of(const Tally& tally, const Rational& unit = 1) {
  return estimate({.name = "x", .unit = unit}, tally).at(0);
}

TEST_CASE("quantiles are those of their closed forms") {
  for (const double tail : {0.25, 0.025, 5e-7}) {
    CHECK(std::erfc(normal_quantile(tail) / std::numbers::sqrt2) / 2 == Approx(tail).epsilon(1e-9));
    CHECK(student_quantile(tail, 1) == Approx(1 / std::tan(std::numbers::pi * tail)));
    CHECK(student_quantile(tail, 2) == Approx((1 - 2 * tail) / std::sqrt(2 * tail * (1 - tail))));
    CHECK(student_quantile(tail, 1e15) == Approx(normal_quantile(tail)));
  }
}

TEST_CASE("a mean has Student's interval, in the quantity's units") {
  // 1/2, 1 and 3 lie -1, -1/2 and 3/2 from their mean.
  const Estimate found = estimate_of(Tally::of({{1, 1}, {2, 1}, {6, 1}}), fraction(1, 2));
  const double error = std::sqrt(3.5 / 2 / 3);
  CHECK(found.mean == 1.5);
  CHECK(found.standard_error == Approx(error));
  CHECK(found.low == Approx(1.5 - 4.302653 * error));
  CHECK(found.high == Approx(1.5 + 4.302653 * error));
  CHECK(found.skewness == Approx(2.25 / 3 / std::pow(3.5 / 3, 1.5)));
  CHECK_FALSE(found.nearly_normal);
}

TEST_CASE("a ratio takes its error from the residuals of whole samples") {
  // 1/2, 4/3 and 1/7 make 6/12, and leave the residuals 0, 5/2 and -5/2.
  VectorAccumulator accumulator(1);
  for (const auto& [x, weight] : {std::pair{1, 2}, {4, 3}, {1, 7}}) {
    accumulator.add(std::array{std::int64_t{x}}, weight);
  }
  const Estimate found = estimate_of(accumulator.take());
  CHECK(found.mean == 0.5);
  CHECK(found.standard_error == Approx(std::sqrt(12.5 / 2 / 3) / 4));
  CHECK(found.skewness == 0);
}

TEST_CASE("a small variance survives a large mean") {
  RealAccumulator accumulator;
  for (int i = 0; i < 1000; ++i) accumulator.add(1e12 + (i % 2 == 0 ? 0.25 : -0.25));
  const Estimate found = estimate_of(accumulator.take());
  CHECK(found.standard_error == Approx(0.25 / std::sqrt(999.0)));
  CHECK(found.skewness == 0);
  CHECK(found.nearly_normal);

  for (int i = 0; i < 1000; ++i) accumulator.add(0.1);
  CHECK(estimate_of(accumulator.take()).standard_error == 0);
}

TEST_CASE("too few samples, or none that differ, are not trusted") {
  CHECK(estimate({.name = "x"}, {}).empty());
  CHECK(std::isinf(estimate_of(Tally::of({{4, 1}})).standard_error));
  CHECK_FALSE(estimate_of(Tally::of({{0, 1'000'000}})).nearly_normal);
  CHECK_FALSE(estimate_of(Tally::of({{0, 1'000'000}, {1, 90}})).nearly_normal);
  CHECK(estimate_of(Tally::of({{0, 1'000'000}, {1, 110}})).nearly_normal);
}

TEST_CASE("the spread of a biased coin has its textbook moments") {
  const Spread spread = Spread::of_indicator(fraction(1, 10));
  CHECK(spread.variance == Approx(0.09));
  CHECK(spread.reach == Approx(0.9));
  CHECK(spread.skewness == Approx(0.8 / 0.3));
}

}  // namespace
}  // namespace croupier
