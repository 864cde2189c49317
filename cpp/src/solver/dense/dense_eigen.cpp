#include "solver/dense/dense_eigen.hpp"

#include <algorithm>
#include <utility>

#include "kernels/products.hpp"
#include "solver/cost_model.hpp"
#include "solver/dense/reduction.hpp"

namespace ordinate::detail {
namespace {

// A thread takes this many vectors from the tridiagonal matrix to the result.
constexpr Index vectors_per_task = 96;

bool is_worth_flattening(Index size, Index vectors) { return size > 300 && 3 * vectors > 2 * size; }

}  // namespace

DenseEigen::Stages DenseEigen::best_stages(Index size, Index vectors, const Context& context) {
  const auto n = static_cast<double>(size);
  const auto k = static_cast<double>(vectors);
  const auto threads = static_cast<double>(std::max<Index>(2, context.threads_for(n * n * 8)));
  return cost::two_stages(n, k, threads) < cost::one_stage(n, k, threads) ? Stages::two
                                                                          : Stages::one;
}

DenseEigen::DenseEigen(PackedSymmetric matrix, Stages stages, bool with_vectors, Context& context)
    : matrix_(std::move(matrix)) {
  matrix_.mirror_diagonal_blocks();
  const bool two_stages = stages == Stages::two;
  if (two_stages) {
    Band band = reduce_to_band(matrix_, context);
    BandReflectors* kept = with_vectors ? &band_reflectors_.emplace(band.size()) : nullptr;
    tridiagonal_ = DivideAndConquer(chase_bulges(band, kept, context), context);
  } else {
    tridiagonal_ = DivideAndConquer(reduce_to_tridiagonal(matrix_, context), context);
  }
  if (with_vectors) row_reflectors_.emplace(matrix_, two_stages ? bandwidth : 1, context);
}

// Only after one stage is there memory to spare.
void DenseEigen::expect_vectors(Index count, Context& context) {
  if (band_reflectors_ || !is_worth_flattening(matrix_.size(), count)) return;
  for (const Index blocks : {16, 4}) tridiagonal_.flatten(blocks, context);
}

void DenseEigen::vectors(Index first, Output out, Context& context) const {
  if (!row_reflectors_ || out.rows == 0) return;
  const Index n = matrix_.size();
  const auto cost_each = 2 * static_cast<double>(n) * static_cast<double>(n);
  const Index threads = context.threads_for(cost_each * static_cast<double>(out.rows));
  const Index tasks = round_up((out.rows + vectors_per_task - 1) / vectors_per_task, threads);
  // Whole slabs are fastest, if each task has some.
  const Index step = out.rows >= 2 * slab_width * tasks ? slab_width : lanes;
  const Index steps = (out.rows + step - 1) / step;
  const auto start = [&](Index task) {
    return std::min(out.rows, step * (task * (steps / tasks) + std::min(task, steps % tasks)));
  };
  Stage stage(context, "eigenvectors", static_cast<double>(out.rows));
  context.parallel_for(tasks, threads, [&](Index task) {
    const Index from = start(task);
    const Index count = start(task + 1) - from;
    if (count == 0) return;
    RowMajor x = workspace(n, round_up(count, lanes));
    x.setZero();
    tridiagonal_.vectors(first + from, count, x, context);
    RowMajor slab;
    for (Index col = 0; col < count; col += slab_width) {
      const Index width = std::min(slab_width, x.cols() - col);
      resize(slab, band_reflectors_ ? n + 2 * bandwidth : padded(n), width);
      copy(slab, x.middleCols(col, width));
      slab.bottomRows(slab.rows() - n).setZero();
      if (band_reflectors_) band_reflectors_->apply(slab, context);
      row_reflectors_->apply(slab, context);
      const Index wanted = std::min(width, count - col);
      transpose(out.block(from + col, 0, wanted, n), slab.topLeftCorner(n, wanted));
    }
    stage.advance(static_cast<double>(count));
  });
  stage.finish();
}

double DenseEigen::bytes(Index size, Index vectors, const Context& context) {
  const auto n = static_cast<double>(size);
  const double reflectors =
      vectors > 0 && best_stages(size, vectors, context) == Stages::two ? 0.75 : 0;
  const double flattened = reflectors == 0 && is_worth_flattening(size, vectors) ? 0.35 : 0;
  return sizeof(double) * n * ((0.5 + reflectors + flattened) * n + static_cast<double>(vectors));
}

std::pair<Array, RowMajor> small_eigen(Input matrix, Context& context) {
  PackedSymmetric packed(matrix.rows);
  RowMajor vectors(matrix.rows, matrix.rows);
  copy(vectors, matrix);
  const double unit = power_of_two_above(vectors.cwiseAbs().maxCoeff());
  vectors /= unit;
  packed.write_upper(0, 0, vectors);
  const DenseEigen eigen(std::move(packed),
                         DenseEigen::best_stages(matrix.rows, matrix.rows, context), true, context);
  eigen.vectors(0, vectors, context);
  return {unit * eigen.values(), std::move(vectors)};
}

}  // namespace ordinate::detail
