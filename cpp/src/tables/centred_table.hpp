#pragma once

#include <optional>

#include "kernels/cross_products.hpp"
#include "ordinate/pca.hpp"
#include "solver/cost_model.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// Weighted sums of Z, and the extremes of X among rows of positive weight. All are padded.
struct Moments {
  Array sums;
  Array squares;
  Array missing;  ///< Their weight.
  Array lowest;
  Array highest;
  RowMajor with_partner;  ///< Y^T Z, and the sums of Y, if the table has a `partner` Y.
  Array partner_sums;

  explicit Moments(Index cols = 0)
      : sums(Array::Zero(padded(cols))),
        squares(sums),
        missing(sums),
        lowest(sums + infinity),
        highest(sums - infinity) {}

  void operator+=(const Moments& other) {
    sums += other.sums;
    squares += other.squares;
    missing += other.missing;
    lowest = lowest.min(other.lowest);
    highest = highest.max(other.highest);
    with_partner += other.with_partner;
    partner_sums += other.partner_sums;
  }
};

/// A table seen as Z = (X - centre) factor, with 0 for a missing value that is to be filled in, and
/// the passes that a PCA makes over it. Its rows may lie on other machines.
///
/// W holds the row weights. Blocks of vectors are padded to whole cache lines.
class CentredTable {
 public:
  CentredTable(Index n_rows, Index n_cols, ElementType element_type, Missing missing)
      : type(element_type),
        fills_missing(missing == Missing::mean),
        centre(Array::Zero(padded(n_cols))),
        factor(centre),
        rows_(n_rows),
        cols_(n_cols),
        tall_(n_rows > n_cols) {
    factor.head(n_cols) = 1;
  }
  CentredTable(const CentredTable&) = delete;
  CentredTable& operator=(const CentredTable&) = delete;
  virtual ~CentredTable() = default;

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  /// The eigenproblem is that of the short side, and strips follow one another down the long one.
  [[nodiscard]] bool is_tall() const { return tall_; }
  /// For some of the rows of a tall table, however few.
  void treat_as_tall() { tall_ = true; }
  [[nodiscard]] Index long_side() const { return tall_ ? rows_ : cols_; }
  [[nodiscard]] Index short_side() const { return tall_ ? cols_ : rows_; }
  [[nodiscard]] double cells() const {
    return static_cast<double>(rows_) * static_cast<double>(cols_);
  }
  /// The rows that `sample` gives.
  static Index sampled_row(Index i, Index rows) { return rows * (2 * i + 1) / 6; }

  /// Whether `multiply_rows` can be had, and at no more than the cost of a pass.
  [[nodiscard]] virtual bool has_rows() const { return true; }
  /// How many entries are stored, if the table is sparse.
  [[nodiscard]] virtual std::optional<Index> sparse_entries() const = 0;
  /// What a pass costs before any arithmetic, in the nanoseconds of the cost model.
  [[nodiscard]] virtual double pass_overhead() const = 0;
  /// What `cross_products` costs, likewise.
  [[nodiscard]] virtual double forming_cost() const {
    return cost::forming(cells(), short_side() / (allows_floats ? 2 : 1));
  }

  /// Three rows of X.
  [[nodiscard]] virtual RowMajor sample() const = 0;

  /// Z^T W Z of a tall, dense table can share this pass: it goes to `products` unless that is null.
  virtual Moments moments(CrossProducts* products, Context& context) const = 0;
  /// The matrix that `multiply_twice` applies, in padded rows, once the orthonormal columns of
  /// `deflated` have been taken out of the table.
  virtual CrossProducts cross_products(const RowMajor& deflated, Context& context) const = 0;
  /// y = Z^T W Z x if the table is tall, else W^1/2 Z Z^T W^1/2 x.
  virtual void multiply_twice(Input x, Output y, Context& context) const = 0;
  /// Writes the first columns of Z x to `out`, which is contiguous either way. If `squared_norms`
  /// is not null, it takes each row's sum of squares.
  virtual void multiply_rows(Input x, Output out, double* squared_norms,
                             Context& context) const = 0;
  virtual void multiply_rows(Input x, FloatOutput out, double* squared_norms,
                             Context& context) const = 0;
  /// out = Z^T x, for a table that is sparse or not tall.
  virtual void multiply_columns(Input x, Output out, Context& context) const = 0;
  /// Throws for the first cell that is infinite, or NaN and not to be filled in.
  virtual void check_cells(Context& context) const = 0;

  /// For sums that came out infinite or NaN.
  [[noreturn]] void name_first_fault(Context& context) const {
    check_cells(context);
    throw std::invalid_argument(
        "the values are too large for a double to hold their sums: rescale the table");
  }

  /// None means equal ones.
  void set_weights(std::span<const double> weights) {
    if (weights.empty()) return;
    const Array relative = array(weights) / array(weights).maxCoeff();
    root_weights = (relative / relative.mean()).sqrt();
  }
  /// Multiplies each row of a block by the root of its weight, this many times.
  void weigh_rows(Output block, int times) const {
    for (Index i = 0; i < root_weights.size(); ++i) {
      for (int k = 0; k < times; ++k) array(&block(i, 0), block.cols) *= root_weights[i];
    }
  }

  ElementType type;
  bool fills_missing;
  bool allows_floats = false;  ///< For its cross products.
  Array centre;                ///< Padded with zeros.
  Array factor;                ///< Likewise.
  Array root_weights;          ///< Of weights whose mean is 1. Empty if they are equal.

 private:
  Index rows_;
  Index cols_;
  bool tall_;
};

/// What the model multiplies a centred column by.
inline double column_factor(const PcaModel& model, Index col) {
  return (model.column_weights.empty() ? 1 : std::sqrt(model.column_weights[col])) /
         (model.scale.empty() ? 1 : model.scale[col]);
}

}  // namespace ordinate::detail
