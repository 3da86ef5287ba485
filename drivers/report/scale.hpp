#pragma once

#include <string>
#include <vector>

namespace croupier::report {

struct Axis {
  /// Name i stands at the value i. Names along the foot of a plot are thinned to fit; rows run
  /// down its side, and are all named.
  enum class Kind { kLinear, kWhole, kLogarithmic, kNames, kRows };

  std::string title;
  Kind kind = Kind::kLinear;
  std::vector<std::string> names{};
};

struct Tick {
  double value = 0;
  std::string label;
  bool needs_room = false;  ///< shown only in a wide figure
};

/// An axis fitted to the values that lie along it.
class Scale {
 public:
  /// Values that the axis cannot show, such as infinite ones, are passed over. Ticks of
  /// numbers cut the axis into about `most_steps`, or fewer.
  Scale(const Axis& axis, const std::vector<double>& values, double most_steps);

  /// From 0 to 100. What lies beyond an end is put at that end.
  [[nodiscard]] double percent(double value) const;

  [[nodiscard]] const std::vector<Tick>& ticks() const { return ticks_; }
  [[nodiscard]] std::size_t longest_label() const;

 private:
  [[nodiscard]] double stretched(double value) const;
  void fit(const std::vector<double>& values);
  void add_even_ticks(double least_step);
  void add_decade_ticks();
  void add_name_ticks(const std::vector<std::string>& names);
  void thin_ticks();

  bool is_logarithmic_;
  double most_steps_;
  double low_ = 0;
  double high_ = 1;
  std::vector<Tick> ticks_;
};

}  // namespace croupier::report
