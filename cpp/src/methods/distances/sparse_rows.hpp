#pragma once

#include <cstdint>
#include <vector>

#include "kernels/table_reader.hpp"
#include "methods/distances/measure.hpp"

namespace ordinate::detail {

/// A table's own copy of its non-zero values, row by row.
struct SparseRows {
  Index cols = 0;
  std::vector<std::int64_t> starts{0};
  std::vector<std::int64_t> indices;
  std::vector<double> values;

  SparseRows() = default;
  SparseRows(const TableReader& table, Context& context);

  [[nodiscard]] Index rows() const { return std::ssize(starts) - 1; }
  [[nodiscard]] SparseRows transposed() const;
  [[nodiscard]] SparseView view() const {
    return SparseView::csr(values.data(), indices.data(), starts.data(), rows(), cols);
  }
  /// Prepares each row, and returns their sizes.
  Array prepare(const Measure& measure);
};

}  // namespace ordinate::detail
