#include "tables/covariance_operator.hpp"

#include <utility>

#include "kernels/orthonormalise.hpp"
#include "kernels/products.hpp"
#include "kernels/random.hpp"

namespace ordinate::detail {
namespace {

double passing_cost(const CentredTable& table) {
  const std::optional<Index> entries = table.sparse_entries();
  return entries ? cost::sparse_table_product(*entries, table.long_side())
                 : cost::table_product(table.cells());
}

double formed_bytes(const CentredTable& table) {
  return sizeof(double) * std::pow(static_cast<double>(table.short_side()), 2);
}

}  // namespace

CovarianceOperator::CovarianceOperator(CentredTable& table, CrossProducts formed, Index axes)
    : table_(table), forms_(is_worth_forming(table, cost::expected_products(axes))) {
  adopt(std::move(formed));
}

bool CovarianceOperator::is_worth_forming(const CentredTable& table, double products) {
  const double saved = products * (passing_cost(table) - cost::square_product(table.short_side()) +
                                   table.pass_overhead() / (2 * block_width));
  return table.forming_cost() < saved && fits_in_memory(2 * formed_bytes(table));
}

double CovarianceOperator::multiply_cost() const {
  return forms_ || formed_.size() > 0 ? cost::square_product(size()) : passing_cost(table_);
}

double CovarianceOperator::pass_overhead() const {
  return forms_ || formed_.size() > 0 ? 0 : table_.pass_overhead();
}

// Forming that either solver would do does not count against the dense one.
double CovarianceOperator::fill_cost() const {
  const bool shared = forms_ || formed_.size() > 0;
  return SymmetricOperator::fill_cost() + (shared ? 0 : table_.forming_cost());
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
  context.for_pieces(size(), 32, 10 * static_cast<double>(size()), [&](Index top, Index count) {
    matrix.write_upper(top, 0, formed_.middleRows(top, count));
  });
  formed_ = RowMajor();
}

void CovarianceOperator::multiply_through_table(Output y, Input x, Context& context) const {
  RowMajor block(x.rows, x.cols);
  copy(block, x);
  project_out(block, context);
  table_.multiply_twice(block, y, context);
  // The product's rounding error lies mostly along the large axes, and must go altogether.
  project_out(y, context);
  project_out(y, context);
}

// A padded orthonormal basis of what the vectors leave, if that is so little that multiplying it
// through the table beats multiplying them. Else nothing.
RowMajor CovarianceOperator::narrow_rest(const RowMajor& vectors, Index count,
                                         Context& context) const {
  const Index rest = size() - count;
  const bool fits = rest <= 2 * block_width || table_.long_side() * rest <= 8'000'000;
  if (rest == 0 || 3 * padded(rest) > count || !fits || !table_.has_rows()) return {};
  RowMajor all = RowMajor::Zero(size(), padded(size()));
  all.leftCols(count) = vectors.leftCols(count);
  Random random;
  for (Index i = 0; i < size(); ++i) {
    for (Index j = count; j < size(); ++j) all(i, j) = random.symmetric();
  }
  orthonormalise(all, size(), context, count);
  RowMajor basis = RowMajor::Zero(size(), padded(rest));
  basis.leftCols(rest) = all.middleCols(count, rest);
  return basis;
}

void CovarianceOperator::deflate(RowMajor& vectors, Index settled, Index count, const Array& values,
                                 Context& context) {
  const Index first = round_down(settled, pad_width);
  RowMajor fresh = vectors.middleCols(first, padded(count) - first);
  if (const RowMajor rest = narrow_rest(vectors, count, context); rest.size() > 0) {
    // The step adds U U^T C v / value to each, for the basis U of the rest.
    RowMajor image(size(), rest.cols());
    multiply_through_table(image, rest, context);
    RowMajor along = inner_products(image, fresh, context);
    for (Index k = settled; k < count; ++k) along.col(k - first) /= values[k];
    detail::multiply(fresh, Update::add, rest, along, context);
  } else if (count > settled) {
    multiply_through_table(fresh, fresh, context);
  }
  vectors.middleCols(settled, count - settled) = fresh.middleCols(settled - first, count - settled);
  orthonormalise(vectors, count, context, settled);
  deflated_ = RowMajor(vectors);
  deflated_count_ = count;
  formed_ = RowMajor();
}

// U (Z U)^T (Z U) U^T
void CovarianceOperator::form_within(const RowMajor& rest, Context& context) {
  RowMajor scores = workspace(table_.long_side(), rest.cols());
  if (table_.is_tall()) {
    table_.multiply_rows(rest, Output(scores), nullptr, context);
    table_.weigh_rows(scores, 1);
  } else {
    RowMajor weighted = rest;
    table_.weigh_rows(weighted, 1);
    table_.multiply_columns(weighted, scores, context);
  }
  RowMajor half(size(), rest.cols());
  detail::multiply(half, Update::assign, rest, inner_products(scores, scores, context), context);
  RowMajor rows = RowMajor::Zero(rest.cols(), padded_stride(size()));
  transpose(rows, rest);
  formed_ = workspace(size(), rows.cols());
  detail::multiply(formed_, Update::assign, half, rows, context);
}

void CovarianceOperator::project_out(Output block, Context& context) const {
  if (deflated_.size() == 0) return;
  const RowMajor along = inner_products(deflated_, block, context);
  detail::multiply(block, Update::subtract, deflated_, along, context);
}

void CovarianceOperator::form(Context& context) {
  require_memory(1.5 * formed_bytes(table_), "the covariance matrix", Remedy::fewer_axes);
  if (const RowMajor rest = narrow_rest(deflated_, deflated_count_, context); rest.size() > 0) {
    form_within(rest, context);
  }
  while (formed_.size() == 0) adopt(table_.cross_products(deflated_, context));
}

// With errors E = D G D, where D^2 is the diagonal and G is like a random matrix, an eigenvalue
// moves by v^T E v, which is at most |G| |D v|^2.
void CovarianceOperator::adopt(CrossProducts products) {
  if (!(products.error < 100 * float_epsilon)) {
    table_.allows_floats = false;
    return;
  }
  formed_ = std::move(products.values);
  if (products.error == 0) return;
  // Errors beyond those of random roundings come from repeated values, and add up in G as well.
  const double in_step = std::max(1.0, 2 * products.error / float_epsilon);
  error_weights_ =
      in_step * products.error * std::sqrt(static_cast<double>(size())) * formed_.diagonal();
}

Array CovarianceOperator::float_errors(const RowMajor& vectors) const {
  Array errors = Array::Zero(vectors.cols());
  for (Index i = 0; i < error_weights_.size(); ++i) {
    errors += error_weights_[i] * vectors.row(i).array().square().transpose();
  }
  return errors;
}

}  // namespace ordinate::detail
