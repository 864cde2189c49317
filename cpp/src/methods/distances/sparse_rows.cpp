#include "methods/distances/sparse_rows.hpp"

#include <numeric>

namespace ordinate::detail {

SparseRows::SparseRows(const TableReader& table, Context& context) : cols(table.cols()) {
  const auto add = [this](Index index, double value) {
    if (value == 0) return;
    indices.push_back(index);
    values.push_back(value);
  };
  const SparseSlices* slices = table.sparse();
  if (slices == nullptr) {
    table.for_each_row(context, false, [&](Index /*row*/, double* row) {
      for (Index j = 0; j < cols; ++j) add(j, row[j]);
      starts.push_back(std::ssize(values));
    });
    return;
  }
  cols = slices->length();
  indices.reserve(slices->entries());
  values.reserve(slices->entries());
  slices->for_slices(0, 1, context, [&](Index i) {
    slices->for_runs(i, 0, cols, [&](const auto* at, const double* run, Index count) {
      for (Index k = 0; k < count; ++k) add(at[k], run[k]);
    });
    starts.push_back(std::ssize(values));
  });
  if (!slices->are_rows()) *this = transposed();
}

SparseRows SparseRows::transposed() const {
  SparseRows result;
  result.cols = rows();
  result.starts.assign(cols + 1, 0);
  result.indices.resize(values.size());
  result.values.resize(values.size());
  for (const Index col : indices) ++result.starts[col + 1];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  std::vector<std::int64_t> next = result.starts;
  for (Index i = 0; i < rows(); ++i) {
    for (Index k = starts[i]; k < starts[i + 1]; ++k) {
      const Index at = next[indices[k]]++;
      result.indices[at] = i;
      result.values[at] = values[k];
    }
  }
  return result;
}

Array SparseRows::prepare(const Measure& measure) {
  Array sizes(rows());
  for (Index i = 0; i < rows(); ++i) {
    sizes[i] = measure.prepare(values.data() + starts[i], starts[i + 1] - starts[i]);
  }
  return sizes;
}

}  // namespace ordinate::detail
