#include "solver/dense/divide_and_conquer.hpp"

#include <algorithm>
#include <bit>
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

void DivideAndConquer::descend(Index node, Output x, Context& context) const {
  const Index blocks = std::ssize(leaves_);
  const auto level = static_cast<Index>(std::bit_floor(static_cast<std::size_t>(node)));
  const Index top = boundary(node - level, level);
  Index count = 1;
  for (; node < blocks; node *= 2, count *= 2) {
    for (Index i = 0; i < count; ++i) merges_[node + i].apply(x, top, context);
  }
  RowMajor weights(values_.size() / blocks + 1, x.cols);
  for (Index i = node - blocks; i < node - blocks + count; ++i) {
    const Index length = leaves_[i].rows();
    const Output rows = x.middle_rows(boundary(i, blocks) - top, length);
    copy(weights.topRows(length), rows);
    const Input vectors = leaves_[i].leftCols(length);
    multiply(rows, Update::assign, is_flat_ ? vectors : vectors.transposed(),
             weights.topRows(length));
  }
}

void DivideAndConquer::flatten(Index blocks, Context& context) {
  if (blocks >= std::ssize(leaves_)) return;
  constexpr Index piece = 96;
  const Index longest = (values_.size() + blocks - 1) / blocks;
  const Index pieces = (longest + piece - 1) / piece;
  const auto length_of = [&](Index i) { return boundary(i + 1, blocks) - boundary(i, blocks); };
  std::vector<RowMajor> flat(blocks);
  for (Index i = 0; i < blocks; ++i) flat[i] = workspace(length_of(i), padded_stride(longest));
  const auto cost = static_cast<double>(piece * longest * longest);
  context.for_pieces(blocks * pieces, 1, cost, [&](Index task, Index /*one*/) {
    const Index block = task / pieces;
    const Index first = task % pieces * piece;
    const Index count = std::min(piece, length_of(block) - first);
    if (count <= 0) return;
    RowMajor x = RowMajor::Zero(length_of(block), padded(count));
    for (Index j = 0; j < count; ++j) x(first + j, j) = 1;
    descend(blocks + block, x, context);
    copy(flat[block].middleCols(first, count), x.leftCols(count));
  });
  leaves_ = std::move(flat);
  is_flat_ = true;
  merges_.resize(blocks);
}

void DivideAndConquer::vectors(Index first, Index count, Output x, Context& context) const {
  for (Index j = 0; j < count; ++j) x(slots_[first + j], j) = 1;
  descend(1, x, context);
}

}  // namespace ordinate::detail
