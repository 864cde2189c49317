#include "solver/dense/divide_and_conquer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/products.hpp"
#include "solver/dense/implicit_ql.hpp"

namespace ordinate::detail {
namespace {

constexpr Index largest_leaf = 24;

}  // namespace

DivideAndConquer::DivideAndConquer(Tridiagonal matrix, Context& context)
    : values_(matrix.diagonal.size()), slots_(values_.size()) {
  const Index n = values_.size();
  const auto size = static_cast<double>(n);
  const double norm = matrix.diagonal.abs().max(matrix.off_diagonal.abs()).maxCoeff();
  const double unit = power_of_two_above(norm);
  Eigenpairs pairs{
      .values = matrix.diagonal / unit, .first_entries = Array(n), .last_entries = Array(n)};
  Array& couplings = matrix.off_diagonal /= unit;

  Index blocks = 1;
  while (n > blocks * largest_leaf) blocks *= 2;
  leaves_.resize(blocks);
  merges_.resize(blocks > 1 ? blocks : 0);
  Array torn(blocks);
  for (Index i = 1; i < blocks; ++i) {
    const Index cut = boundary(i, blocks);
    torn[i] = couplings[cut - 1];
    pairs.values.segment(cut - 1, 2) -= std::abs(torn[i]);
  }

  Stage stage(context, "eigenvalues", 2 * size * size);
  const Index threads = context.threads_for(size * (5000 + 50 * size));
  context.parallel_for(blocks, threads, [&](Index i) {
    const Index begin = boundary(i, blocks);
    const Index length = boundary(i + 1, blocks) - begin;
    leaves_[i] = implicit_ql(&pairs.values[begin], &couplings[begin], length);
    pairs.first_entries.segment(begin, length) = leaves_[i].col(0);
    pairs.last_entries.segment(begin, length) = leaves_[i].col(length - 1);
  });
  for (Index count = blocks / 2; count > 0; count /= 2) {
    // Many small merges take a thread each; a few large ones share their roots out instead.
    context.parallel_for(count, count >= threads ? threads : 1, [&](Index i) {
      const Index begin = boundary(i, count);
      const Index end = boundary(i + 1, count);
      merges_[count + i] = Merge(pairs, begin, boundary(2 * i + 1, 2 * count), end,
                                 torn[(2 * i + 1) * blocks / (2 * count)], context);
      stage.advance(static_cast<double>((end - begin) * (end - begin)));
    });
  }
  stage.finish();

  std::iota(slots_.begin(), slots_.end(), 0);
  std::ranges::sort(slots_, [&](Index a, Index b) {
    return pairs.values[a] > pairs.values[b] || (pairs.values[a] == pairs.values[b] && a < b);
  });
  for (Index i = 0; i < n; ++i) values_[i] = unit * pairs.values[slots_[i]];
}

void DivideAndConquer::vectors(Index first, Index count, Output x, Context& context) const {
  for (Index j = 0; j < count; ++j) x(slots_[first + j], j) = 1;
  for (Index node = 1; node < std::ssize(merges_); ++node) merges_[node].apply(x, context);
  RowMajor weights(largest_leaf, x.cols);
  for (Index i = 0; i < std::ssize(leaves_); ++i) {
    const Index length = leaves_[i].rows();
    const Output rows = x.middle_rows(boundary(i, std::ssize(leaves_)), length);
    copy(weights.topRows(length), rows);
    multiply(rows, Update::assign, leaves_[i].leftCols(length).transpose(),
             weights.topRows(length));
  }
}

}  // namespace ordinate::detail
