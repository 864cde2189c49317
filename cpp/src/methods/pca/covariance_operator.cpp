#include "methods/pca/covariance_operator.hpp"

#include <utility>
#include <vector>

#include "kernels/cross_products.hpp"
#include "kernels/products.hpp"
#include "methods/pca/table_products.hpp"
#include "solver/krylov.hpp"

namespace ordinate::detail {
namespace {

// In the nanoseconds of the cost model.
double forming_cost(const Standardised& table) {
  return table.cells() * (0.0055 * static_cast<double>(table.short_side()) + 0.2);
}

double passing_cost(const Standardised& table) {
  const SparseLines* sparse = table.reader.sparse();
  if (sparse == nullptr) return 0.04 * table.cells();
  return 0.12 * static_cast<double>(sparse->entries()) + 2 * static_cast<double>(table.long_side());
}

double formed_bytes(const Standardised& table) {
  return sizeof(double) * std::pow(static_cast<double>(table.short_side()), 2);
}

}  // namespace

CovarianceOperator::CovarianceOperator(const Standardised& table, Rows formed, Index axes)
    : table_(table),
      forms_(is_worth_forming(table, expected_products(axes))),
      formed_(std::move(formed)) {}

bool CovarianceOperator::is_worth_forming(const Standardised& table, double products) {
  return forming_cost(table) < products * passing_cost(table) &&
         fits_in_memory(2 * formed_bytes(table));
}

double CovarianceOperator::multiply_cost() const {
  return forms_ || formed_.size() > 0 ? 1.5 * SymmetricOperator::multiply_cost()
                                      : passing_cost(table_);
}

// Forming that either solver would do does not count against the dense one.
double CovarianceOperator::fill_cost() const {
  const bool shared = forms_ || formed_.size() > 0;
  return SymmetricOperator::fill_cost() + (shared ? 0 : forming_cost(table_));
}

// The products are the same either way, so an iteration can change over part way. Its forecast
// leaves out that it will speed up.
void CovarianceOperator::expect_products(double count) {
  forms_ = forms_ || is_worth_forming(table_, count / 2);
}

void CovarianceOperator::multiply(Output y, Input x, Context& context) {
  if (formed_.size() == 0 && forms_) form(context);
  if (formed_.size() > 0) {
    detail::multiply(y, Update::assign, formed_.leftCols(size()), x, context);
  } else {
    multiply_through_table(y, x, context);
  }
}

void CovarianceOperator::fill(PackedSymmetric& matrix, Context& context) {
  if (formed_.size() == 0) form(context);
  matrix.write_upper(0, 0, formed_);
  formed_ = Rows();
}

void CovarianceOperator::multiply_through_table(Output y, Input x, Context& context) const {
  Rows block(x.rows, x.cols);
  copy(block, x);
  project_out(block, context);
  multiply_twice(table_, block, y, context);
  // The product's rounding error lies mostly along the large axes, and must go altogether.
  project_out(y, context);
  project_out(y, context);
}

void CovarianceOperator::deflate(Rows directions) {
  deflated_ = std::move(directions);
  formed_ = Rows();
}

void CovarianceOperator::project_out(Output block, Context& context) const {
  if (deflated_.size() == 0) return;
  const Rows along = inner_products(deflated_, block, context);
  detail::multiply(block, Update::subtract, deflated_, along, context);
}

void CovarianceOperator::form(Context& context) {
  require_memory(1.5 * formed_bytes(table_), "the covariance matrix", dense_solver_remedy);
  Rows directions = Rows::Zero(deflated_.cols(), padded_stride(size()));
  transpose(directions, deflated_);
  std::vector<Rows> scratch(cross_product_parts(table_.long_side(), size(), context));
  const auto read = [&](Index part, const Output& to, Index first) {
    if (table_.is_tall()) {
      table_.read_weighted(to, first, 0);
    } else {
      Rows& columns = scratch[part];
      if (columns.cols() < padded(to.rows)) columns.setZero(size(), padded_stride(to.rows));
      table_.read_weighted(columns.leftCols(to.rows), 0, first);
      transpose(to, columns.leftCols(to.rows));
    }
    const Prefetcher next =
        table_.is_tall() ? table_.after(to, first, 0) : table_.after(to.transposed(), 0, first);
    if (deflated_.size() == 0) return next;
    Rows along(to.rows, deflated_.cols());
    detail::multiply(along, Update::assign, to, deflated_);
    detail::multiply(to.block(0, 0, to.rows, padded(size())), Update::subtract, along,
                     directions.leftCols(padded(size())));
    return next;
  };
  formed_ = cross_products(table_.long_side(), size(), read, context);
}

}  // namespace ordinate::detail
