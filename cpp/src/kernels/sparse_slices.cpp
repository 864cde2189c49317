#include "kernels/sparse_slices.hpp"

#include <vector>

#include "system/message.hpp"

namespace ordinate::detail {
namespace {

MatrixView values_of(const SparseView& view) {
  MatrixView values;
  values.data = view.values;
  values.type = view.type;
  values.col_stride = 1;
  return values;
}

}  // namespace

SparseSlices::SparseSlices(const SparseView& view, Context& context)
    : view_(view), values_(values_of(view)) {
  const char* kind = are_rows() ? "row " : "column ";
  for (Index i = 0; i < count(); ++i) {
    if (start(i) < 0 || start(i) > start(i + 1)) {
      refuse("the sparse table's ", kind, i, " ends before it starts");
    }
  }
  const Index parts = context.threads_for(4 * static_cast<double>(entries()));
  context.parallel_for(parts, [&](Index part) {
    for_slices(part, parts, context, [&](Index i) {
      with_indices([&](const auto* indices) {
        const Index first = start(i);
        const Index last = start(i + 1) - 1;
        if (last < first) return;
        int faults = indices[first] < 0 || indices[last] >= length() ? 1 : 0;
        for (Index k = first; k < last; ++k) faults |= indices[k] >= indices[k + 1] ? 1 : 0;
        if (faults == 0) return;
        refuse("the indices of the sparse table's ", kind, i,
               " are out of range, repeated or not sorted");
      });
    });
  });
  find_full_columns();
}

void SparseSlices::find_full_columns() {
  full_columns_.setConstant(view_.cols, false);
  if (!are_rows()) {
    for (Index j = 0; j < count(); ++j) full_columns_[j] = start(j + 1) - start(j) == length();
    return;
  }
  if (count() == 0) return;
  // The columns that all rows so far share. Usually none is left after a few rows.
  with_indices([&](const auto* indices) {
    std::vector shared(indices + start(0), indices + start(1));
    for (Index i = 1; i < count() && !shared.empty(); ++i) {
      std::erase_if(shared, [&](auto col) {
        return !std::binary_search(indices + start(i), indices + start(i + 1), col);
      });
    }
    for (const auto col : shared) full_columns_[col] = true;
  });
}

Index SparseSlices::share_start(Index part, Index parts) const {
  if (part == parts) return count();
  const Index target = entries() / parts * part;
  Index low = 0;
  for (Index high = count(); low < high;) {
    const Index middle = (low + high) / 2;
    if (start(middle) < target) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

void SparseSlices::read(const Output& to, Index row, Index col) const {
  for (Index i = 0; i < to.rows; ++i) std::fill_n(&to(i, 0), to.cols, 0.0);
  const Output slices = are_rows() ? to : to.transposed();
  const Index first_slice = are_rows() ? row : col;
  const Index low = are_rows() ? col : row;
  for (Index i = 0; i < slices.rows; ++i) {
    for_runs(first_slice + i, low, low + slices.cols,
             [&](const auto* indices, const double* values, Index run) {
               for (Index k = 0; k < run; ++k) slices(i, indices[k] - low) = values[k];
             });
  }
}

}  // namespace ordinate::detail
