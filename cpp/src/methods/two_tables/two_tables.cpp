#include "methods/two_tables/two_tables.hpp"

#include "kernels/products.hpp"

namespace ordinate::detail {
namespace {

RowMajor products_of(const ScaledTable& narrow, const ScaledTable& other, Context& context) {
  const Index cols = narrow.z.cols();
  const auto rows = [&](Index first, Index count, RowMajor& scratch) -> Input {
    if (scratch.rows() < count) resize(scratch, count, padded(cols)).setZero();
    narrow.z.read(scratch.topLeftCorner(count, cols), first, 0);
    for (Index i = 0; i < count && narrow.z.root_weights.size() > 0; ++i) {
      scratch.row(i) *= std::pow(narrow.z.root_weights[first + i], 2);
    }
    return scratch.topLeftCorner(count, cols);
  };
  return other.z.products_with(cols, rows, context);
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

void TwoTables::require_variance() const {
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
