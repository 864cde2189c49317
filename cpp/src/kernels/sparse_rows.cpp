#include "kernels/sparse_rows.hpp"

#include <numeric>

namespace ordinate::detail {

void SparseRows::make_room() {
  starts[0] = 0;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const Index entries = starts[rows()];
  require_memory(16 * static_cast<double>(entries), "a copy of the table", "use fewer rows");
  indices = Eigen::ArrayX<std::int64_t>(entries);
  values = Array(entries);
  prefer_huge_pages(indices.data(), sizeof(double) * entries);
  prefer_huge_pages(values.data(), sizeof(double) * entries);
}

SparseRows::SparseRows(const TableReader& table, Context& context) : cols(table.cols()) {
  const SparseSlices* slices = table.sparse();
  if (slices != nullptr && !slices->are_rows()) {
    *this = turned(*slices, context);
    return;
  }
  starts = Eigen::ArrayX<std::int64_t>(table.rows() + 1);
  if (slices != nullptr) {
    for (Index i = 0; i < rows(); ++i) starts[i + 1] = slices->start(i + 1) - slices->start(i);
    make_room();
    slices->for_all(20, context, [&](Index i, const auto* at, const double* from, Index count) {
      std::copy_n(at, count, indices.data() + starts[i]);
      std::copy_n(from, count, values.data() + starts[i]);
    });
    return;
  }
  table.for_each_row(context, true, [&](Index i, const double* row) {
    starts[i + 1] = std::count_if(row, row + cols, [](double value) { return value != 0; });
  });
  make_room();
  table.for_each_row(context, true, [&](Index i, const double* row) {
    // Each cell is written, and the next overwrites it if it was 0.
    for (Index j = 0, at = starts[i]; at < starts[i + 1] && j < cols; ++j) {
      indices[at] = j;
      values[at] = row[j];
      at += row[j] != 0 ? 1 : 0;
    }
  });
}

// A counting sort.
SparseRows SparseRows::turned(const SparseSlices& slices, Context& context) {
  using Cell = SparseSlices::Cell;
  const Index length = slices.length();
  const SparseSlices::Grid grid = slices.by_indices(100, sizeof(Index), context);
  RowMajorOf<Index> places = workspace<Index>(grid.groups, length);
  slices.for_cells(grid, context, [&](const Cell& cell) {
    Index* counts = places.row(cell.group).data();
    std::fill(counts + cell.low, counts + cell.high, 0);
    slices.for_each(cell, &context, [&](Index, const auto* at, const double*, Index count) {
      for (Index k = 0; k < count; ++k) ++counts[at[k]];
    });
  });
  SparseRows result;
  result.cols = slices.count();
  result.starts = Eigen::ArrayX<std::int64_t>(length + 1);
  context.for_pieces(length, 4096, 10 * static_cast<double>(grid.groups),
                     [&](Index first, Index count) {
                       auto totals = result.starts.segment(first + 1, count).setZero();
                       for (Index group = 0; group < grid.groups; ++group) {
                         for (Index j = 0; j < count; ++j) {
                           const Index own = std::exchange(places(group, first + j), totals[j]);
                           totals[j] += own;
                         }
                       }
                     });
  result.make_room();
  slices.for_cells(grid, context, [&](const Cell& cell) {
    Index* next = places.row(cell.group).data();
    for (Index j = cell.low; j < cell.high; ++j) next[j] += result.starts[j];
    slices.for_each(cell, &context, [&](Index i, const auto* at, const double* from, Index count) {
      for (Index k = 0; k < count; ++k) {
        const Index place = next[at[k]]++;
        result.indices[place] = i;
        result.values[place] = from[k];
      }
    });
  });
  return result;
}

}  // namespace ordinate::detail
