#include "methods/two_tables/two_tables.hpp"

#include "kernels/products.hpp"

namespace ordinate::detail {
namespace {

Input weighted_rows(const Standardised& table, Index first, Index count, RowMajor& scratch) {
  if (scratch.rows() < count) resize(scratch, count, padded(table.cols())).setZero();
  table.read(scratch.topLeftCorner(count, table.cols()), first, 0);
  for (Index i = 0; i < count && table.root_weights.size() > 0; ++i) {
    scratch.row(i) *= std::pow(table.root_weights[first + i], 2);
  }
  return scratch.topLeftCorner(count, table.cols());
}

RowMajor products_of(const ScaledTable& narrow, const ScaledTable& other, Context& context) {
  const auto rows = [&](Index first, Index count, RowMajor& scratch) {
    return weighted_rows(narrow.z, first, count, scratch);
  };
  return other.z.products_with(narrow.z.cols(), rows, context);
}

}  // namespace

void TableViews::check() const {
  if (x.rows() != y.rows()) {
    refuse("x and y must have the same rows, got ", x.rows(), " and ", y.rows());
  }
  if (x.rows() < 2) refuse("at least 2 rows are needed, got ", x.rows());
  if (x.cols() < 1 || y.cols() < 1) refuse(x.cols() < 1 ? "x" : "y", " has no columns");
}

void TwoTables::leave_out(std::span<const Index> chosen) {
  rows -= std::ssize(chosen);
  const auto n = static_cast<double>(x.z.rows());
  x.z.root_weights = Array::Constant(x.z.rows(), std::sqrt(n / static_cast<double>(rows)));
  for (const Index row : chosen) x.z.root_weights[row] = 0;
  y.z.root_weights = x.z.root_weights;
}

void TwoTables::measure(double x_vectors, double y_vectors, Context& context) {
  y.measure(y_vectors, context);
  const Index m = y.z.cols();
  const bool shares =
      x_vectors > 0 && !x.z.sparse_entries() && m <= std::min<Index>(64, x.z.cols());
  RowMajor whole;  // Each strip of a wide x needs all of y.
  if (shares && !x.z.is_tall()) weighted_rows(y.z, 0, rows, whole);
  const auto rows_of_y = [&](Index first, Index count, RowMajor& scratch) {
    return x.z.is_tall() ? weighted_rows(y.z, first, count, scratch) : Input(whole.leftCols(m));
  };
  if (shares) x.z.partner = {.count = m, .rows = rows_of_y};
  products = x.measure(x_vectors, context);
  x.z.partner.reset();
  if (x.trace == 0 || y.trace == 0) {
    refuse("every column of ", x.trace == 0 ? "x" : "y", " is constant: it has no variance");
  }
}

const RowMajor& TwoTables::find_products(Context& context) {
  if (products.size() > 0) return products;
  const Index p = x.z.cols();
  const Index m = y.z.cols();
  require_memory(3 * sizeof(double) * static_cast<double>(p) * static_cast<double>(m),
                 "the products of the two tables", "use fewer columns");
  products = m <= p ? products_of(y, x, context) : padded_transpose(products_of(x, y, context), m);
  return products;
}

}  // namespace ordinate::detail
