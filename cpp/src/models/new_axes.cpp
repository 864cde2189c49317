// A result on rotated or reversed axes.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "ordinate/axes.hpp"
#include "system/message.hpp"

namespace ordinate {
namespace {

// Each squared norm grows as the row's coordinates do, so that its cos2 keep their sum.
template <class T>
void turn_rows(MatrixOf<T>& coordinates, Matrix& squared_norms, const Matrix& turn,
               const Execution& execution) {
  if (coordinates.rows() == 0) return;
  const Index k = turn.rows();
  const std::vector<double> origin(k);
  std::vector<double> by_row(coordinates.values().size());
  transform(PcaModel{.loadings = turn, .mean = origin}, coordinates, Span<double>(by_row),
            execution);
  for (Index i = 0; i < coordinates.rows(); ++i) {
    double before = 0;
    double after = 0;
    for (Index axis = 0; axis < k; ++axis) {
      const double value = by_row[i * k + axis];
      before += std::pow(std::exchange(coordinates(i, axis), static_cast<T>(value)), 2);
      after += value * value;
    }
    if (before > 0) squared_norms(i, 0) *= after / before;
  }
}

void reverse(Span<const Index> axes, Index count, auto&... matrices) {
  for (const Index axis : axes) {
    if (axis < 0 || axis >= count || std::ranges::count(axes, axis) > 1) {
      throw OptionError(
          "axes", detail::message("must be different ones from 0 to ", count - 1, ", got ", axis));
    }
    const auto negate = [axis](auto& matrix) {
      for (Index i = 0; i < matrix.rows(); ++i) matrix(i, axis) = 0 - matrix(i, axis);
    };
    (negate(matrices), ...);
  }
}

}  // namespace

PcaResult rotated(PcaResult fit, const Execution& execution) {
  Rotation rotation = varimax(fit, fit.eigenvalues, execution);
  turn_rows(fit.coordinates, fit.squared_norms, rotation.turn, execution);
  turn_rows(fit.float_coordinates, fit.squared_norms, rotation.turn, execution);
  fit.eigenvalues = std::move(rotation.eigenvalues);
  fit.loadings = std::move(rotation.loadings);
  fit.projection = std::move(rotation.projection);
  fit.spectrum.reset();
  std::ranges::transform(fit.eigenvalues, fit.proportion_explained.begin(),
                         [&](double value) { return value / fit.total_inertia; });
  std::partial_sum(fit.proportion_explained.begin(), fit.proportion_explained.end(),
                   fit.cumulative_proportion.begin());
  return fit;
}

PcaResult flipped(PcaResult fit, Span<const Index> axes) {
  reverse(axes, fit.loadings.cols(), fit.coordinates, fit.float_coordinates, fit.loadings,
          fit.projection);
  return fit;
}

PcoaResult flipped(PcoaResult fit, Span<const Index> axes) {
  reverse(axes, fit.coordinates.cols(), fit.coordinates);
  return fit;
}

}  // namespace ordinate
