#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "ordinate/host.hpp"
#include "ordinate/model.hpp"

namespace ordinate {
namespace {

void make_room(StoredTable& stored, Index count) {
  const Index bytes = bytes_of(stored.type);
  require_memory(static_cast<double>(count) * static_cast<double>(bytes), "a copy of the table",
                 "use fewer rows");
  stored.values.resize(count * bytes);
}

void copy_values(StoredTable& stored, const MatrixView& table) {
  stored.by_rows = std::abs(table.col_stride) <= std::abs(table.row_stride);
  const MatrixView lines = stored.by_rows ? table : table.transposed();
  const Index bytes = bytes_of(table.type);
  make_room(stored, table.rows * table.cols);
  const Index run = lines.col_stride == 1 ? lines.cols : 1;
  for (Index i = 0; i < lines.rows; ++i) {
    for (Index j = 0; j < lines.cols; j += run) {
      const Index from = i * lines.row_stride + j * lines.col_stride;
      std::memcpy(&stored.values[(i * lines.cols + j) * bytes],
                  static_cast<const std::byte*>(lines.data) + from * bytes, run * bytes);
    }
  }
}

void copy_values(StoredTable& stored, const SparseView& table) {
  const auto widened = [&](const void* values, Index first, Index last) {
    const auto* wide = static_cast<const std::int64_t*>(values);
    const auto* narrow = static_cast<const std::int32_t*>(values);
    return table.has_64_bit_indices ? std::vector<Index>(wide + first, wide + last)
                                    : std::vector<Index>(narrow + first, narrow + last);
  };
  stored.by_rows = table.by_rows;
  stored.starts = widened(table.starts, 0, (table.by_rows ? table.rows : table.cols) + 1);
  const Index first = stored.starts.front();
  stored.indices = widened(table.indices, first, stored.starts.back());
  for (Index& start : stored.starts) start -= first;
  make_room(stored, std::ssize(stored.indices));
  std::copy_n(static_cast<const std::byte*>(table.values) + first * bytes_of(table.type),
              stored.values.size(), stored.values.begin());
}

}  // namespace

StoredTable StoredTable::copy_of(const TableView& table) {
  StoredTable stored{.type = table.type(), .rows = table.rows(), .cols = table.cols()};
  std::visit([&](const auto& view) { copy_values(stored, view); }, table.storage);
  return stored;
}

TableView StoredTable::view() const {
  if (!starts.empty()) {
    return SparseView{.values = values.data(),
                      .indices = indices.data(),
                      .starts = starts.data(),
                      .type = type,
                      .has_64_bit_indices = sizeof(Index) == 8,
                      .by_rows = by_rows,
                      .rows = rows,
                      .cols = cols};
  }
  MatrixView dense;
  dense.data = values.data();
  dense.type = type;
  dense.rows = rows;
  dense.cols = cols;
  dense.row_stride = by_rows ? cols : 1;
  dense.col_stride = by_rows ? 1 : rows;
  return dense;
}

}  // namespace ordinate
