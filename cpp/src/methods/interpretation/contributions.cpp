#include "kernels/arrays.hpp"
#include "kernels/elements.hpp"
#include "system/context.hpp"
#include "system/message.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {
namespace {

// Copies the coordinates, and lets `change` rewrite each axis of the copy.
Matrix map_axes(const MatrixView& coordinates, Context& context,
                FunctionRef<void(Eigen::Map<Array>&, Index)> change) {
  const Index n = coordinates.rows;
  const RowReader axes(coordinates.transposed());
  Matrix result(n, coordinates.cols);
  if (n == 0) return result;
  context.for_pieces(result.cols(), 1, 20 * static_cast<double>(n), [&](Index k, Index /*count*/) {
    axes.read(&result(0, k), k, 0, n);
    auto axis = column(result, k);
    change(axis, k);
  });
  return result;
}

}  // namespace

Matrix contributions(const MatrixView& coordinates, Span<const double> weights, Context& context) {
  const auto w = array(weights);
  check_weights(weights, "weights", coordinates.rows);
  const double weight_scale = weights.empty() ? 1 : 1 / power_of_two_above(w.maxCoeff());
  return map_axes(coordinates, context, [&](Eigen::Map<Array>& axis, Index k) {
    if (!all_finite(axis)) {
      Index row = 0;
      while (std::isfinite(axis[row])) ++row;
      throw CellError(row, k, std::isnan(axis[row]) ? "is NaN" : "is infinite");
    }
    axis = (axis * (1 / power_of_two_above(axis.abs().maxCoeff()))).square();
    if (!weights.empty()) axis *= weight_scale * w;
    const double total = axis.sum();
    if (total > 0) axis /= total;
  });
}

Matrix cos2(const MatrixView& coordinates, Span<const double> squared_norms,
            Span<const double> eigenvalues, Context& context) {
  if (std::ssize(squared_norms) != coordinates.rows ||
      std::ssize(eigenvalues) != coordinates.cols) {
    refuse("cos2 needs a squared norm for each row and an eigenvalue for each axis");
  }
  const Array norms = (array(squared_norms) > 0).select(array(squared_norms), not_a_number);
  return map_axes(coordinates, context, [&](Eigen::Map<Array>& axis, Index k) {
    if (eigenvalues[k] > 0) {
      axis = axis.square() / norms;
    } else {
      axis.setZero();
    }
  });
}

}  // namespace ordinate::detail
