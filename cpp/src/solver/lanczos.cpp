#include "solver/lanczos.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/products.hpp"
#include "ordinate/errors.hpp"
#include "solver/dense/dense_eigen.hpp"

namespace ordinate::detail {
namespace {

constexpr int max_rounds = 10;

RowMajor product(Input a, Input b) {
  RowMajor result(a.rows, b.cols);
  multiply(result, Update::assign, a, b);
  return result;
}

}  // namespace

Lanczos::Lanczos(SymmetricOperator& op, Index width, Index capacity, Context& context,
                 const Start& start)
    : op_(op),
      context_(context),
      width_(width),
      capacity_(capacity),
      basis_(workspace(op.size(), padded_stride(capacity + width))),
      projected_(RowMajor::Zero(capacity, capacity + width)),
      errors_(Array::Zero(capacity)),
      next_(op.size(), width),
      spare_(op.size(), width),
      carried_overlap_(RowMajor::Identity(width, width)) {
  if (start.vectors.cols() == width) {
    has_product_ = start.products.size() > 0;
    for_rows_of(next_, context, [&](Index first, Index count) {
      copy(basis_.middleRows(first, count), start.vectors.middleRows(first, count));
      if (has_product_) next_.middleRows(first, count) = start.products.middleRows(first, count);
    });
    return;
  }
  next_.setZero();
  add_noise(1);
  orthonormalise_next(0, 0);
}

void Lanczos::add_noise(double norm) {
  const double amplitude = norm * std::sqrt(3 / static_cast<double>(next_.rows()));
  for (double& entry : array(next_.data(), next_.size())) entry += amplitude * random_.symmetric();
}

// A rough block's coupling to those before it is taken from their products, not from its own, whose
// error would else reach the Ritz pairs with the weights of the earlier blocks.
void Lanczos::extend(bool roughly) {
  const Index first = size_;
  if (roughly) {
    op_.multiply_roughly(next_, basis_.middleCols(first, width_), context_);
  } else {
    if (!has_product_) op_.multiply(next_, basis_.middleCols(first, width_), context_);
    projected_.block(0, first, first, width_).setZero();
  }
  has_product_ = false;
  errors_.segment(first, width_) = roughly ? op_.rough_error() : 0;
  size_ += width_;
  orthonormalise_next(first == restarted_at_ ? 0 : first - width_, roughly ? first : 0);
  projected_.block(first, size_, width_, width_) = coupling_.transpose();
}

// Rounds of projection and of normalising along the block's own principal directions (Stathopoulos
// and Wu 2002), until a round finds little to change. Two are enough unless the block lacks rank.
void Lanczos::orthonormalise_next(Index first_coupled, Index first_recorded) {
  auto block = basis_.middleCols(size_, width_);
  coupling_ = RowMajor::Identity(width_, width_);
  exhausted_ = false;
  for (int round = 0; round < max_rounds; ++round) {
    if (size_ > 0) {
      const Index first = round == 0 ? first_coupled : 0;
      const auto known = basis_.middleCols(first, size_ - first);
      const RowMajor along = inner_products(known, next_, context_);
      multiply(next_, Update::subtract, known, along, context_);
      const Index top = std::max(first, first_recorded);
      multiply(projected_.block(top, size_ - width_, size_ - top, width_), Update::add,
               along.bottomRows(size_ - top), coupling_);
      if (round == 0)
        squared_norm_ = std::max(squared_norm_, along.rowwise().squaredNorm().maxCoeff());
    }
    auto [squares, directions] = small_eigen(inner_products(next_, next_, context_), context_);
    if (round == 0 && size_ > 0) {
      squared_norm_ = std::max({squared_norm_, squares[0], 1e-140});
      // Where the product brought nothing new, noise below its rounding error supplies a direction.
      exhausted_ = squares[width_ - 1] < 1e-13 * squared_norm_;
      if (exhausted_) {
        add_noise(epsilon / 2 * std::sqrt(squared_norm_));
        std::tie(squares, directions) =
            small_eigen(inner_products(next_, next_, context_), context_);
      }
    }
    const Array norms = squares.max(16 * epsilon * squares[0]).sqrt();
    const RowMajor normalising = (directions.array().colwise() / norms).matrix().transpose();
    const bool is_last = round > 0 && squares[width_ - 1] > 0.5 && squares[0] < 2;
    multiply(is_last ? Output(block) : Output(spare_), Update::assign, next_, normalising,
             context_);
    coupling_ = product(RowMajor(directions.array().colwise() * norms), coupling_);
    if (is_last) return;
    next_.swap(spare_);
  }
  throw ConvergenceError("the Krylov basis could not be kept orthogonal");
}

RitzPairs Lanczos::ritz_pairs() const {
  auto [values, weights] = small_eigen(projected_.topLeftCorner(size_, size_), context_);
  const RowMajor outside = product(weights.rightCols(width_), RowMajor(coupling_.transpose()));
  return {.values = std::move(values),
          .residuals = outside.rowwise().norm(),
          .errors = weights.cwiseAbs() * errors_.head(size_).matrix(),
          .latest = weights.rightCols(width_).cwiseAbs().rowwise().sum(),
          .weights = std::move(weights)};
}

RowMajor Lanczos::combine(const RowMajor& weights) const {
  RowMajor columns = RowMajor::Zero(size_, padded(weights.rows()));
  transpose(columns, weights);
  RowMajor result = workspace(basis_.rows(), columns.cols());
  multiply(result, Update::assign, basis_.leftCols(size_), columns, context_);
  return result;
}

void Lanczos::vectors(const RitzPairs& pairs, Index first, Output out) const {
  if (out.rows == 0) return;
  transpose(out, combine(pairs.weights.middleRows(first, out.rows)).leftCols(out.rows), context_);
}

void Lanczos::restart(const RitzPairs& pairs, Index top, Index bottom, double watched) {
  carried_overlap_ = start_overlap(pairs, watched);
  const Index kept = top + bottom;
  RowMajor weights(size_, kept);
  weights.leftCols(top) = pairs.weights.topRows(top).transpose();
  weights.rightCols(bottom) = pairs.weights.bottomRows(bottom).transpose();
  const auto cost = static_cast<double>(size_ * kept);
  context_.for_pieces(basis_.rows(), 192, cost, [&](Index first, Index count) {
    auto rows = basis_.middleRows(first, count);
    rows.leftCols(kept) = product(rows.leftCols(size_), weights);
    copy(rows.middleCols(kept, width_), rows.middleCols(size_, width_));
  });
  const RowMajor with_next =
      product(weights.transpose(), projected_.block(0, size_, size_, width_));
  projected_.setZero();
  projected_.block(0, kept, kept, width_) = with_next;
  errors_.head(top) = pairs.errors.head(top);
  errors_.segment(top, bottom) = pairs.errors.tail(bottom);
  projected_.diagonal().head(top) = pairs.values.head(top);
  projected_.diagonal().segment(top, bottom) = pairs.values.tail(bottom);
  size_ = restarted_at_ = kept;
}

// For an eigenvector u of eigenvalue x, the relation gives u^T V = u^T Q C E^T (x - H)^-1. So u's
// overlap with the random first block is u^T Q times the matrix returned here (van Dorsselaer,
// Hochstenbach and van der Vorst 2001).
RowMajor Lanczos::start_overlap(const RitzPairs& pairs, double watched) const {
  const RowMajor resolved =
      pairs.weights.middleCols(restarted_at_, width_).array().colwise() / (pairs.values - watched);
  const RowMajor at_last_block = product(pairs.weights.rightCols(width_).transpose(), resolved);
  return product(product(coupling_, at_last_block), carried_overlap_);
}

// n times the squared overlap of a fixed vector with 8 random ones is chi-squared on 8 degrees of
// freedom, and below 0.01 with a chance of 3e-11.
bool Lanczos::rules_out(const RitzPairs& pairs, double watched) const {
  return pairs.values[size_ - 1] > watched &&
         start_overlap(pairs, watched).squaredNorm() * static_cast<double>(basis_.rows()) < 0.01;
}

}  // namespace ordinate::detail
