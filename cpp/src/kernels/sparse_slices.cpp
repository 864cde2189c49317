#include "kernels/sparse_slices.hpp"

#include <vector>

#include "kernels/reduce.hpp"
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
  check_starts(context);
  const Index groups = by_slices(4, context).threads;
  context.parallel_for(groups, [&](Index group) {
    const Index end = group_start(group + 1, groups);
    for (Index i = group_start(group, groups); i < end; i += 1024) {
      check_indices(i, std::min(i + 1024, end));
      if (i + 1024 < end) context.checkpoint();
    }
  });
  find_full_columns();
}

void SparseSlices::check_starts(Context& context) {
  const Index parts = context.threads_for(4 * static_cast<double>(count()));
  pairs_ = reduce(parts, context, [&](Index part) {
    const auto [begin, end] = share(count(), part, parts);
    double pairs = 0;
    for (Index i = begin; i < end; ++i) {
      if (start(i) < 0 || start(i) > start(i + 1)) {
        refuse("the sparse table's ", are_rows() ? "row " : "column ", i, " ends before it starts");
      }
      const auto size = static_cast<double>(start(i + 1) - start(i));
      pairs += size * (size + 1) / 2;
    }
    return pairs;
  });
}

// Indices may fall only where a slice starts. Counting both needs no branch for each slice.
void SparseSlices::check_indices(Index first, Index end) const {
  const auto are_valid = [this](Index from, Index to) {
    const Index low = start(from);
    const Index high = start(to);
    Index faults = 0;
    with_indices([&](const auto* at) {
      if (low == high) return;
      faults = at[low] < 0 || at[low] >= length() ? 1 : 0;
      for (Index k = low + 1; k < high; ++k) {
        faults += (at[k - 1] >= at[k] ? 1 : 0) + (at[k] < 0 ? 1 : 0) + (at[k] >= length() ? 1 : 0);
      }
      for (Index i = from + 1; i < to && low + 1 < high; ++i) {
        const Index k = std::clamp(start(i), low + 1, high - 1);
        faults -= Index{start(i) == k} & Index{start(i + 1) > k} & Index{at[k - 1] >= at[k]};
      }
    });
    return faults == 0;
  };
  if (are_valid(first, end)) return;
  while (are_valid(first, first + 1)) ++first;
  refuse("the indices of the sparse table's ", are_rows() ? "row " : "column ", first,
         " are out of range, repeated or not sorted");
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

// A slice counts as much as a few entries.
Index SparseSlices::group_start(Index group, Index groups) const {
  if (group == groups) return count();
  constexpr Index entries_per_slice = 4;
  const Index target = (entries() + entries_per_slice * count()) / groups * group;
  Index low = 0;
  for (Index high = count(); low < high;) {
    const Index middle = (low + high) / 2;
    if (start(middle) + entries_per_slice * middle < target) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

SparseSlices::Grid SparseSlices::by_slices(double operations_each, const Context& context) const {
  const double work = operations_each * static_cast<double>(entries() + count());
  const Index threads = context.threads_for(work);
  return {.groups = threads > 1 ? 4 * threads : 1, .threads = threads};
}

SparseSlices::Grid SparseSlices::by_indices(double operations_each, Index bytes_per_index,
                                            const Context& context) const {
  const Index threads = by_slices(operations_each, context).threads;
  const auto bytes = static_cast<double>(std::max<Index>(1, bytes_per_index * length()));
  const double work = operations_each * static_cast<double>(entries() + count());
  // Sums may take a megabyte for each thread, and a tenth of the work to clear and add.
  const double affordable = std::min(1e6 * static_cast<double>(threads), work / 10) / bytes;
  // Finding a range in a slice takes as long as a few dozen multiply-adds for each of 8 entries.
  const auto most_ranges = static_cast<Index>(1 + work / (2000 * static_cast<double>(count() + 1)));
  const Index least = most_ranges >= threads && bytes > 1e6 ? 1 : 2;
  const Index groups = std::min(threads, std::max(least, static_cast<Index>(affordable)));
  const Index ranges = std::min((threads + groups - 1) / groups, most_ranges);
  return {.groups = groups, .ranges = ranges, .threads = threads};
}

void SparseSlices::for_cells(const Grid& grid, Context& context,
                             FunctionRef<void(const Cell&)> task) const {
  context.parallel_for(grid.groups * grid.ranges, grid.threads, [&](Index i) {
    const Index group = i / grid.ranges;
    const auto [low, high] = share(length(), i % grid.ranges, grid.ranges);
    task({.first = group_start(group, grid.groups),
          .end = group_start(group + 1, grid.groups),
          .low = low,
          .high = high,
          .group = group});
  });
}

void SparseSlices::advance(Window& window, Index first, Index last, Index limit) const {
  const auto address = reinterpret_cast<std::uintptr_t>(view_.values);
  if (view_.type == ElementType::float64 && address % alignof(double) == 0) {
    window.values = static_cast<const double*>(view_.values);
    window.end = entries();
    return;
  }
  window.first = first;
  window.end = std::max(last, std::min(first + Window::run, limit));
  const Index size = window.end - first;
  if (size > std::max(Window::run, std::ssize(window.long_copy))) window.long_copy.resize(size);
  double* copy = size > Window::run ? window.long_copy.data() : window.short_copy;
  values_.read(copy, 0, first, size);
  window.values = copy;
}

void SparseSlices::read(const Output& to, Index row, Index col) const {
  for (Index i = 0; i < to.rows; ++i) std::fill_n(&to(i, 0), to.cols, 0.0);
  const Output slices = are_rows() ? to : to.transposed();
  const Index first = are_rows() ? row : col;
  const Index low = are_rows() ? col : row;
  for_each({.first = first, .end = first + slices.rows, .low = low, .high = low + slices.cols},
           nullptr, [&](Index i, const auto* indices, const double* values, Index size) {
             for (Index k = 0; k < size; ++k) slices(i - first, indices[k] - low) = values[k];
           });
}

}  // namespace ordinate::detail
