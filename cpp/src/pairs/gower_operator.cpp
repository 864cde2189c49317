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
    : distances_(distances),
      last_(1 / std::sqrt(static_cast<double>(distances.size()))),
      inner_(last_ * last_ / (1 + last_)) {}

const RowMajor& GowerOperator::expanded(Input x, Context& context) {
  const Index m = size();
  if (expanded_.cols() != x.cols) resize(expanded_, padded(m + 1), x.cols).setZero();
  const RowMajor sums = column_sums(x, context);
  shift_rows(expanded_.topRows(m), x, inner_ * sums, 1, context);
  expanded_.row(m) = -last_ * sums;
  return expanded_;
}

void GowerOperator::contract(Output y, const RowMajor& z, double factor, Context& context) const {
  shift_rows(y, z, inner_ * column_sums(z.topRows(size()), context) + last_ * z.row(size()), factor,
             context);
}

void GowerOperator::multiply(Output y, Input x, Context& context) {
  contract(y,
           distances_.pairs().multiply(Power::squares, distances_.reading(), expanded(x, context),
                                       context),
           -0.5, context);
}

double GowerOperator::mean_square() const {
  return distances_.sums().total / static_cast<double>(2 * count_pairs(distances_.size()));
}

// Rounding the entries, and rounding the vector, each move the product by at most half an epsilon
// of the Frobenius norm. The errors of the short sums add up to less, and all three are usually
// about root n times smaller. The norm is small because the mean square is taken out first.
double GowerOperator::rough_error() const {
  const Sums& sums = distances_.sums();
  const double mean = mean_square();
  if (distances_.pairs().stored() == nullptr || mean < 0x1p-60 || mean > 0x1p60) return infinity;
  const double about_mean = std::max(sums.of_squares - mean * sums.total, 1e-12 * sums.of_squares);
  return float_epsilon * std::sqrt(about_mean) / 2;
}

// On centred vectors, the same number in every cell off the diagonal multiplies by its negative.
void GowerOperator::multiply_roughly(Output y, Input x, Context& context) {
  const double mean = mean_square();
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
