#include "pairs/gower_operator.hpp"

#include "kernels/products.hpp"
#include "pairs/fill_from_tiles.hpp"
#include "pairs/stored_pairs.hpp"

namespace ordinate::detail {
namespace {

// to = factor (from - offsets), with one offset for each column.
void shift_rows(Output to, Input from, const RowMajor& offsets, double factor) {
  for (Index i = 0; i < to.rows; ++i) {
    for (Index j = 0; j < to.cols; j += lanes) {
      store(&to(i, j), factor * (load(&from(i, j)) - load(&offsets(0, j))));
    }
  }
}

}  // namespace

GowerOperator::GowerOperator(const DistanceMatrix& distances)
    : distances_(distances),
      last_(1 / std::sqrt(static_cast<double>(distances.size()))),
      inner_(last_ * last_ / (1 + last_)) {}

void GowerOperator::multiply_centred(Output y, Input x, Power power, Context& context) {
  const Index m = size();
  if (expanded_.cols() != x.cols) resize(expanded_, padded(m + 1), x.cols).setZero();
  const RowMajor sums = column_sums(x);
  shift_rows(expanded_.topRows(m), x, inner_ * sums, 1);
  expanded_.row(m) = -last_ * sums;
  const RowMajor& z = distances_.pairs().multiply(power, distances_.reading(), expanded_, context);
  shift_rows(y, z, inner_ * column_sums(z.topRows(m)) + last_ * z.row(m), -0.5);
}

void GowerOperator::multiply(Output y, Input x, Context& context) {
  multiply_centred(y, x, Power::squares, context);
}

double GowerOperator::unsquared_form(const Matrix& x, Context& context) {
  const auto vector = array(x.data(), size()).matrix();
  RowMajor block = RowMajor::Zero(size(), block_width);
  block.col(0) = vector;
  multiply_centred(block, block, Power::distances, context);
  return block.col(0).dot(vector);
}

// With S = D o D, entry (i, j) is -1/2 (e_i - g)^T S (e_j - g) = t_i + t_j - S_ij / 2, where
// t = (S g - g^T S g / 2) / 2. S g needs only the row sums and the last column.
void GowerOperator::fill(PackedSymmetric& matrix, Context& context) {
  const StoredPairs* pairs = distances_.pairs().stored();
  if (pairs == nullptr) {
    fill_from_products(matrix, context);
    return;
  }
  const Reading& reading = distances_.reading();
  const Index m = size();
  const Sums& sums = distances_.sums();
  const double extra = last_ - inner_;
  const double form = inner_ * (inner_ * sums.total + 2 * extra * sums.rows[m]);
  const Array offsets =
      (inner_ * sums.rows + extra * pairs->squares_to_last(reading) - form / 2) / 2;
  const auto read = [&](Tile& tile) {
    pairs->read(tile, Power::squares, reading);
    for (Index i = 0; i < tile.rows; ++i) {
      auto row = array(tile[i], tile.cols);
      row = (offsets[tile.row + i] + offsets.segment(tile.col, tile.cols)) - 0.5 * row;
    }
  };
  fill_from_tiles(matrix, pairs->triangle(), read, context);
  for (Index i = 0; i < m; ++i) matrix(i, i) = 2 * offsets[i];
}

void GowerOperator::fill_from_products(PackedSymmetric& matrix, Context& context) {
  constexpr Index width = 256;
  for (Index first = 0; first < size(); first += width) {
    RowMajor block = RowMajor::Zero(size(), std::min(width, padded(size() - first)));
    block.bottomRows(size() - first).setIdentity();
    multiply(block, block, context);
    matrix.write_upper(0, first, block);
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
