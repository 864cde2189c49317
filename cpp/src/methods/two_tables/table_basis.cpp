#include "methods/two_tables/table_basis.hpp"

#include "kernels/cholesky.hpp"
#include "methods/pca/singular_axes.hpp"

namespace ordinate::detail {

TableBasis::TableBasis(ScaledTable& table, Index rows, Index count, Context& context) {
  const Index rank = std::min(rows - 1, (table.norms > 0).count());
  if (rank < 1) return;
  const SingularAxes found =
      exact_axes(table.z, std::move(table.products), rank, count, table.trace, context);
  const Index real = (found.values.head(found.count) > 0).count();
  RowMajor all = padded_transpose(loadings(table.z, found, real, context), real);
  std::vector<Index> kept;
  for (Index k = 0; k < real; ++k) {
    auto axis = array(&all(k, 0), all.cols());
    axis = (table.norms > 0).select(axis, 0.0);
    if (found.values[k] > table.noise_along(axis.data())) kept.push_back(k);
  }
  if (kept.empty()) return;
  directions = all(kept, Eigen::seqN(0, all.cols()));
  lengths = found.values(kept).sqrt();
  recipes = lengths.inverse().matrix().asDiagonal() * directions;
  if (!table.z.is_tall() || found.values[kept.back()] < reach * found.values[0]) {
    mend(table, context);
  }
}

// Least squares on a basis that is not quite orthonormal would square the table's condition. So it
// is formed, and made so by the Cholesky factor of its cross products.
void TableBasis::mend(const ScaledTable& table, Context& context) {
  const Index k = size();
  require_memory(sizeof(double) * static_cast<double>(table.z.rows()) * static_cast<double>(k),
                 "a basis of the table", "use fewer columns");
  block_ = table.times(recipes, context);
  RowMajor rows(k, 2 * padded(k));
  rows << inner_products(block_.leftCols(k), block_, context), RowMajor::Identity(k, padded(k));
  cholesky_eliminate(rows);
  mending_ = rows.middleCols(padded(k), k);
  recipes = times(mending_, recipes, context);
}

RowMajor TableBasis::products_with_y(TwoTables& tables, Context& context) const {
  if (block_.size() > 0) {
    return times(mending_, tables.y.products_with(block_, size(), context), context);
  }
  const Index p = tables.x.z.cols();
  return times(recipes.leftCols(p), padded_transpose(tables.find_products(context), p), context);
}

}  // namespace ordinate::detail
