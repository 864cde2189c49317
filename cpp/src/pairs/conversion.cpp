#include "pairs/conversion.hpp"

namespace ordinate::detail {
namespace {

// Plain loops: the compiler vectorises them with the exact square root, which Eigen's is not on
// every instruction set.
template <class Function>
void map_clamped(double* values, Index count, double scale, Function function) {
  for (Index i = 0; i < count; ++i) values[i] = function((values[i] < 0 ? 0 : values[i]) * scale);
}

}  // namespace

void Conversion::to_distances(double* values, Index count) const {
  const double c = constant;
  if (roots() == 0) {
    map_clamped(values, count, scale, [c](double x) { return x + c; });
  } else {
    map_clamped(values, count, scale, [c](double x) { return std::sqrt(x) + c; });
  }
}

void Conversion::to_squares(double* values, Index count) const {
  const double c = correction == Correction::cailliez ? constant : 0;
  const double added = correction == Correction::lingoes ? 2 * constant : 0;
  if (only_squares()) {
    for (Index i = 0; i < count; ++i) values[i] = (values[i] + c) * (values[i] + c);
  } else if (roots() == 0) {
    map_clamped(values, count, scale, [c, added](double x) { return (x + c) * (x + c) + added; });
  } else if (roots() == 2) {
    map_clamped(values, count, scale, [](double x) { return std::sqrt(x); });
  } else if (c > 0) {
    map_clamped(values, count, scale, [c](double x) { return x + c * (2 * std::sqrt(x) + c); });
  } else {
    map_clamped(values, count, scale, [added](double x) { return x + added; });
  }
}

}  // namespace ordinate::detail
