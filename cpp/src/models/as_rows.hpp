#pragma once

#include "ordinate/table.hpp"

namespace ordinate::detail {

/// A vector that Eigen holds as a column is one row.
inline TableView as_rows(const TableView& table, Index cols) {
  const auto* dense = std::get_if<MatrixView>(&table.storage);
  return dense != nullptr && dense->cols == 1 && dense->rows == cols ? dense->transposed() : table;
}

}  // namespace ordinate::detail
