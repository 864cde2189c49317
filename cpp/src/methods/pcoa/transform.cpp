// A new object's coordinate on axis k is sum_i F_ik (B_ii - d_i^2) / (2 lambda_k) (Gower 1968).
//
// A constant adds 2s to the square of every distance but an object's own, with s = c (Lingoes) or
// c^2 / 2 (Cailliez). That adds s to each eigenvalue and turns no axis. So dividing by lambda_k - s
// projects on the matrix without it, which is continuous at d = 0 and returns the fitted
// coordinates. What is the same for all i drops out of the sum, since each axis is centred.
//
// With weights each term has its w_i, and s is multiplied by their mean. Fitted object i then lacks
// s (w_i - mean) F_ik. A new object gets those in proportion to 1 / d_i^2, which keeps both
// properties.

#include <atomic>

#include "kernels/elements.hpp"
#include "kernels/few_rows.hpp"
#include "pairs/validation.hpp"
#include "system/message.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {
namespace {

class Projection {
 public:
  Projection(const PcoaModel& model, const MatrixView& rows)
      : model_(model),
        rows_(rows),
        conversion_{.similarity = model.similarity,
                    .correction = model.correction,
                    .constant = model.correction_constant},
        n_(rows.cols),
        axes_(model.coordinates.data(), std::ssize(model.eigenvalues), n_, n_),
        tolerance_(conversion_.negative_tolerance(rows.type, model.largest_entry)) {
    if (const double c = model.correction_constant; c > 0) {
      shift_ = model.correction == Correction::lingoes ? c : c * c / 2;
      if (!model.weights.empty() && (array(model.weights) != model.weights[0]).any())
        uneven_shift_ = shift_;
      mean_weight_ = mean_of(model.weights);
      shift_ *= mean_weight_;
      unresolved_ =
          default_tol * shift_ + 64 * epsilon * mean_weight_ * array(model.squared_norms).sum();
    }
    if (model.similarity != Similarity::kernel) return;
    // A new object's own similarity is not given. Unless a root is taken it cancels out.
    const auto diagonal = array(model.kernel_diagonal);
    own_ = diagonal[0];
    own_cancels_ = !conversion_.is_corrected() ||
                   (model.correction == Correction::lingoes && uneven_shift_ == 0);
    if (!own_cancels_ && (diagonal - own_).abs().maxCoeff() > tolerance_) {
      refuse(
          "under this correction a kernel can place new objects only if its diagonal is constant, "
          "since their similarity to themselves is not known");
    }
  }

  /// Returns false if a value in these rows is at fault.
  bool place(Index first, Index count, double* out) const {
    double lowest[few_rows];
    std::fill_n(lowest, count, infinity);
    double totals[few_rows] = {};
    for (Index i = 0; i < count && uneven_shift_ > 0; ++i) totals[i] = total_nearness(first + i);
    const Output placed(out, count, axes_.rows, axes_.rows);
    const auto read = [&](double* weights, Index row, Index col, Index length) {
      read_weights(weights, first + row, col, length, totals[row], lowest[row]);
    };
    multiply_few_rows(placed, read, axes_);
    for (Index i = 0; i < count; ++i) {
      if (lowest[i] < -tolerance_ && !own_cancels_) return false;
      for (Index k = 0; k < axes_.rows; ++k) {
        const double value = model_.eigenvalues[k] - shift_;
        placed(i, k) *= std::abs(value) > unresolved_ ? model_.eigenvalues[0] / value / 2 : 0;
        if (!std::isfinite(placed(i, k))) return false;
      }
    }
    return true;
  }

  [[noreturn]] void name_first_fault(Index n_rows, Context& context) const {
    for (Index i = 0; i < n_rows; ++i) {
      for (Index j = 0; j < n_; ++j) {
        const double entry = rows_(i, j);
        if (!std::isfinite(entry)) throw CellError(i, j, non_finite_distance(entry));
        if (dissimilarity(i, j) < -tolerance_ && !own_cancels_) {
          throw negative_dissimilarity(i, j, entry, model_.similarity);
        }
      }
      context.checkpoint();
    }
    refuse("the new objects are too far away for a double: rescale the distances");
  }

 private:
  [[nodiscard]] const double* diagonal_from(Index col) const {
    return conversion_.similarity == Similarity::kernel ? &model_.kernel_diagonal[col] : nullptr;
  }
  [[nodiscard]] double dissimilarity(Index row, Index col) const {
    double value = rows_(row, col);
    conversion_.to_dissimilarities(&value, 1, own_, diagonal_from(col));
    return value;
  }

  void read_squares(double* squares, Index row, Index col, Index count, double& lowest) const {
    rows_.read(squares, row, col, count);
    conversion_.to_dissimilarities(squares, count, own_, diagonal_from(col));
    lowest = std::min(lowest, array(squares, count).minCoeff());
    if (!own_cancels_) conversion_.to_squares(squares, count);
  }

  [[nodiscard]] double nearness(double square) const {
    return 1 / (std::abs((square - 2 * uneven_shift_) / model_.eigenvalues[0]) + epsilon * epsilon);
  }

  [[nodiscard]] double total_nearness(Index row) const {
    double squares[256];
    double lowest = 0;
    double total = 0;
    for (Index col = 0; col < n_; col += std::ssize(squares)) {
      const Index count = std::min(std::ssize(squares), n_ - col);
      read_squares(squares, row, col, count, lowest);
      for (Index i = 0; i < count; ++i) total += nearness(squares[i]);
    }
    return total;
  }

  // B_ii - d_i^2 for a run of one row, over the first eigenvalue so that no sum overflows.
  void read_weights(double* weights, Index row, Index col, Index count, double total,
                    double& lowest) const {
    read_squares(weights, row, col, count, lowest);
    if (uneven_shift_ > 0) {
      for (Index i = 0; i < count; ++i) {
        const double weight = model_.weights[col + i];
        const double lacking =
            2 * uneven_shift_ * (weight - mean_weight_) * (nearness(weights[i]) / total);
        weights[i] = (weight * (model_.squared_norms[col + i] - weights[i]) + lacking) /
                     model_.eigenvalues[0];
      }
      return;
    }
    auto run = array(weights, count);
    run = (array(&model_.squared_norms[col], count) - run) * (1 / model_.eigenvalues[0]);
    if (!model_.weights.empty()) run *= array(&model_.weights[col], count);
  }

  const PcoaModel& model_;
  RowReader rows_;
  Conversion conversion_;
  Index n_;
  Input axes_;
  double tolerance_;
  double shift_ = 0;
  double uneven_shift_ = 0;  // s itself, if the weights differ.
  double mean_weight_ = 1;
  double unresolved_ = 0;  // An eigenvalue this near the shift is made by the constant alone.
  double own_ = 0;
  bool own_cancels_ = false;
};

}  // namespace

void transform(const PcoaModel& model, const MatrixView& objects, Span<double> out,
               Context& context) {
  const MatrixView rows = objects.cols == 1 && out.size() == model.eigenvalues.size() &&
                                  objects.rows == std::ssize(model.squared_norms)
                              ? objects.transposed()
                              : objects;
  const Index n = std::ssize(model.squared_norms);
  const Index axes = std::ssize(model.eigenvalues);
  const bool lacks_diagonal =
      model.similarity == Similarity::kernel && std::ssize(model.kernel_diagonal) != n;
  if (n == 0 || axes == 0 || std::ssize(model.coordinates) != n * axes || lacks_diagonal ||
      (!model.weights.empty() && std::ssize(model.weights) != n)) {
    refuse("the model's arrays do not agree in size");
  }
  if (rows.cols != n) {
    refuse("each new object needs its distances to the ", n, " fitted objects, got ", rows.cols);
  }
  if (std::ssize(out) != rows.rows * axes) {
    refuse("out must hold ", rows.rows, " x ", axes, " values, not ", out.size());
  }
  const Projection projection(model, rows);
  std::atomic<bool> valid{true};
  Stage stage(context, "projecting", static_cast<double>(rows.rows));
  context.for_pieces(rows.rows, few_rows, static_cast<double>(n * (axes + 16)),
                     [&](Index first, Index count) {
                       if (!projection.place(first, count, &out[first * axes])) valid = false;
                       if (count == few_rows) stage.advance(few_rows);
                     });
  if (!valid) projection.name_first_fault(rows.rows, context);
  stage.finish();
}

}  // namespace ordinate::detail
