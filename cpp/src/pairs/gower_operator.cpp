#include "pairs/gower_operator.hpp"

#include "kernels/products.hpp"
#include "pairs/fill_from_tiles.hpp"
#include "pairs/stored_pairs.hpp"

namespace ordinate::detail {
namespace {

// to = factor (from - offsets), with one offset for each column.
void shift_rows(Output to, Input from, const RowMajor& offsets, double factor, Context& context) {
  for_rows_of(to, context, [=, shifts = offsets.data()](Index first, Index count) {
    for (Index j = 0; j < to.cols; j += lanes) {
      const Packet shift = load(shifts + j);
      for (Index i = first; i < first + count; ++i)
        store(&to(i, j), factor * (load(&from(i, j)) - shift));
    }
  });
}

}  // namespace

GowerOperator::GowerOperator(const DistanceMatrix& distances)
    : distances_(distances), roots_(distances.weights().sqrt()) {
  const double even = 1 / std::sqrt(static_cast<double>(distances.size()));
  last_ = roots_.size() > 0 ? even * roots_[size()] : even;
  inner_ = even * even / (1 + last_);
}

const RowMajor& GowerOperator::expanded(Input x, Context& context) {
  const Index m = size();
  if (expanded_.cols() != x.cols) resize(expanded_, padded(m + 1), x.cols).setZero();
  if (roots_.size() > 0) {
    for (Index i = 0; i < m; ++i)
      array(&expanded_(i, 0), x.cols) = roots_[i] * array(&x(i, 0), x.cols);
    x = expanded_.topRows(m);
  }
  const RowMajor sums = column_sums(x, context);
  if (roots_.size() > 0) {
    expanded_.topRows(m).noalias() -=
        distances_.weights().head(m).matrix().lazyProduct(inner_ * sums);
  } else {
    shift_rows(expanded_.topRows(m), x, inner_ * sums, 1, context);
  }
  expanded_.row(m) = -last_ * sums;
  return expanded_;
}

void GowerOperator::contract(Output y, const RowMajor& z, double factor, Context& context) const {
  const Index m = size();
  const RowMajor sums = roots_.size() > 0
                            ? inner_products(distances_.weights().head(m), z.topRows(m), context)
                            : column_sums(z.topRows(m), context);
  shift_rows(y, z, inner_ * sums + last_ * z.row(m), factor, context);
  for (Index i = 0; i < roots_.size() - 1; ++i) array(&y(i, 0), y.cols) *= roots_[i];
}

void GowerOperator::multiply(Output y, Input x, Context& context) {
  contract(y,
           distances_.pairs().multiply(Power::squares, distances_.reading(), expanded(x, context),
                                       context),
           -0.5, context);
}

// Rounding the entries, and rounding the vector, each move the product by at most half an epsilon
// of the Frobenius norm. The errors of the short sums add up to less, and all three are usually
// about root n times smaller. The norm is small because the mean square is taken out first.
double GowerOperator::rough_error() const {
  return distances_.allows_floats() ? float_epsilon * distances_.spread() / 2 : infinity;
}

// On centred vectors, the same number in every cell off the diagonal multiplies by its negative.
void GowerOperator::multiply_roughly(Output y, Input x, Context& context) {
  const double mean = distances_.mean_square();
  StoredPairs& pairs = *distances_.pairs().stored();
  contract(y, pairs.multiply_roughly(mean, distances_.reading(), expanded(x, context), context),
           -0.5, context);
  for_rows_of(y, context, [=](Index first, Index count) {
    for (Index i = first; i < first + count; ++i)
      add_multiple(&y(i, 0), mean / 2, &x(i, 0), x.cols);
  });
}

Start GowerOperator::start_from(const RowMajor& block, const RowMajor& product,
                                Context& context) const {
  Start start{.vectors = RowMajor(size(), block.cols()),
              .products = RowMajor(size(), block.cols())};
  contract(start.vectors, block, 1, context);
  contract(start.products, product, -0.5, context);
  return start;
}

RowMajor GowerOperator::unsquared_form(const RowMajor& x, Context& context) {
  RowMajor y(x.rows(), x.cols());
  PairSource& pairs = distances_.pairs();
  contract(y, pairs.multiply(Power::distances, distances_.reading(), expanded(x, context), context),
           -0.5, context);
  return inner_products(x, y, context);
}

// With S = D o D, entry (i, j) is -1/2 (e_i - g)^T S (e_j - g) = t_i + t_j - S_ij / 2, where
// t = (S g - g^T S g / 2) / 2. S g needs only the row sums and the last column.
void GowerOperator::fill(PackedSymmetric& matrix, Context& context) {
  const StoredPairs* pairs = distances_.pairs().stored();
  if (pairs == nullptr) {
    SymmetricOperator::fill(matrix, context);
    return;
  }
  const Reading& reading = distances_.reading();
  const Index m = size();
  const Sums& sums = distances_.sums();
  const double extra = last_ - inner_ * (roots_.size() > 0 ? distances_.weights()[m] : 1);
  const double form = inner_ * (inner_ * sums.total + 2 * extra * sums.rows[m]);
  const Array offsets =
      (inner_ * sums.rows + extra * pairs->squares_to_last(reading) - form / 2) / 2;
  const auto read = [&](Tile& tile) {
    pairs->read(tile, Power::squares, reading);
    for (Index i = 0; i < tile.rows; ++i) {
      auto row = array(tile[i], tile.cols);
      row = (offsets[tile.row + i] + offsets.segment(tile.col, tile.cols)) - 0.5 * row;
      if (roots_.size() > 0) row *= roots_[tile.row + i] * roots_.segment(tile.col, tile.cols);
    }
  };
  fill_from_tiles(matrix, pairs->triangle(), read, context);
  for (Index i = 0; i < m; ++i)
    matrix(i, i) = 2 * offsets[i] * (roots_.size() > 0 ? distances_.weights()[i] : 1);
}

void GowerOperator::project_objects(Matrix& vectors, Context& context) {
  constexpr Index width = 128;
  const Index n = distances_.size();
  for (Index first = 0; first < vectors.cols(); first += width) {
    const Output some =
        columns_as_rows(vectors).middle_rows(first, std::min(width, vectors.cols() - first));
    RowMajor block = RowMajor::Zero(size(), padded(some.rows));
    transpose(block, some.block(0, 0, some.rows, size()));
    RowMajor z =
        distances_.pairs()
            .multiply(Power::squares, distances_.reading(), expanded(block, context), context)
            .topRows(n);
    shift_rows(z, z, inner_products(distances_.weights(), z, context) / static_cast<double>(n),
               -0.5, context);
    transpose(some, z.leftCols(some.rows));
  }
}

void GowerOperator::expand(double* vector) const {
  auto coordinates = array(vector, size());
  const double sum = coordinates.sum();
  coordinates -= inner_ * sum;
  vector[size()] = -last_ * sum;
}

EigenRequest GowerOperator::request(Solver solver) const {
  // The dense solver would bring a matrix that lies elsewhere here.
  if (distances_.pairs().stored() == nullptr) solver = Solver::krylov;
  return {.solver = solver, .noise = distances_.noise(), .zero = distances_.zero()};
}

}  // namespace ordinate::detail
