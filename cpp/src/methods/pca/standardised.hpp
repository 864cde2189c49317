#pragma once

#include "kernels/table_reader.hpp"
#include "ordinate/pca.hpp"

namespace ordinate::detail {

/// A table seen as Z = (X - centre) factor, with 0 for a missing value that is to be filled in.
/// Strips are centred as they are read, before anything is multiplied.
struct Standardised {
  Standardised(const TableView& view, Missing missing, Context& context);
  /// As a fitted model sees the table.
  Standardised(const TableView& view, const PcaModel& model, Context& context);

  [[nodiscard]] Index rows() const { return reader.rows(); }
  [[nodiscard]] Index cols() const { return reader.cols(); }
  /// The eigenproblem is that of the short side, and strips follow one another down the long one.
  [[nodiscard]] bool is_tall() const { return rows() > cols(); }
  [[nodiscard]] Index long_side() const { return std::max(rows(), cols()); }
  [[nodiscard]] Index short_side() const { return std::min(rows(), cols()); }
  [[nodiscard]] double cells() const {
    return static_cast<double>(rows()) * static_cast<double>(cols());
  }
  [[nodiscard]] double root_weight(Index row) const {
    return root_weights.size() > 0 ? root_weights[row] : 1;
  }

  /// Fills `to` from (row, col) on. `col` is a multiple of a cache line, and so is the room in the
  /// rows of `to`, whose padding is finite and becomes 0.
  void read(const Output& to, Index row, Index col) const;
  /// The same, with each row multiplied by the root of its weight.
  void read_weighted(const Output& to, Index row, Index col) const;

  [[nodiscard]] Prefetcher after(const Output& strip, Index row, Index col) const {
    return reader.after(strip, row, col, is_tall());
  }

  /// How many parts to cut a pass into, given the multiply-adds for one cell.
  [[nodiscard]] Index parts(double operations_each, const Context& context) const;
  /// Calls visit(scratch, row, col) for each strip of one part. A strip spans the short side, and
  /// is deeper if it will be multiplied by more `vectors`.
  void for_each_strip(Index part, Index parts, Index vectors, Stage& stage,
                      FunctionRef<void(const Output&, Index, Index)> visit) const;

  /// Throws for the first cell that is infinite, or NaN and not to be filled in.
  [[noreturn]] void name_first_fault(Context& context) const;

  TableReader reader;
  bool fills_missing;
  Vector centre;        ///< Padded with zeros.
  Vector factor;        ///< Likewise.
  Vector root_weights;  ///< Of weights whose mean is 1. Empty if they are equal.
};

/// Returns the number of axes, once the model's arrays agree with each other.
Index check_model(const PcaModel& model);

/// What the model multiplies a centred column by.
inline double column_factor(const PcaModel& model, Index col) {
  return (model.column_weights.empty() ? 1 : std::sqrt(model.column_weights[col])) /
         model.scale[col];
}

}  // namespace ordinate::detail
