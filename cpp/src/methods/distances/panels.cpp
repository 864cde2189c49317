#include "methods/distances/panels.hpp"

#include "kernels/products.hpp"

namespace ordinate::detail {

Panels::Panels(Index n_rows, Index most_features)
    : rows(n_rows), features(most_features), sizes(Array::Zero(rows)) {
  const Index count = (rows + panel - 1) / panel;
  require_memory(
      sizeof(double) * static_cast<double>(count * panel) * static_cast<double>(features),
      "a dense copy of the table", "use fewer columns");
  values = workspace(count * features, panel);
}

void Panels::fill(const TableReader& table, Index first, Index count, Prepare prepare,
                  Context& context) {
  features = count;
  context.for_pieces(rows, panel, 40 * static_cast<double>(features), [&](Index row, Index n) {
    RowMajor block(pad_width, padded_stride(features));
    const Output all = values.middleRows(row / panel * features, features);
    for (Index top = 0; top < panel; top += pad_width) {
      const Index present = std::clamp<Index>(n - top, 0, pad_width);
      block.bottomRows(pad_width - present).setZero();
      if (present > 0) table.read(block.topLeftCorner(present, features), row + top, first);
      for (Index i = 0; i < present; ++i) {
        sizes[row + top + i] += prepare(row + top + i, &block(i, 0), features);
      }
      transpose(all.block(0, top, features, pad_width), block.leftCols(features));
    }
  });
}

}  // namespace ordinate::detail
