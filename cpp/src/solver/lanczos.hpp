#pragma once

#include "kernels/random.hpp"
#include "solver/problem.hpp"

namespace ordinate::detail {

/// The eigenpairs of the operator within the present basis.
struct RitzPairs {
  Array values;      ///< Descending.
  Array residuals;   ///< |A x - value x| for each.
  RowMajor weights;  ///< Row i gives vector i in the basis.
};

/// Block Lanczos with full reorthogonalisation and thick restarts (Wu and Simon 2000).
///
/// It keeps A V = V H + Q C E^T, where V is the orthonormal basis, Q the block to come, C their
/// coupling and E^T picks V's last block. That relation gives each residual without a product.
class Lanczos {
 public:
  /// `width` and `capacity` are whole cache lines, and together fewer than the operator's rows.
  Lanczos(SymmetricOperator& op, Index width, Index capacity, Context& context);

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] bool is_full() const { return size_ + width_ > capacity_; }
  /// Whether the last block added nothing new in some direction, so that pairs may be exact.
  [[nodiscard]] bool hit_invariant_subspace() const { return exhausted_; }

  /// One product with the operator.
  void extend();
  [[nodiscard]] RitzPairs ritz_pairs() const;
  /// Shrinks the basis to its `top` first and `bottom` last pairs, a multiple of `pad_width` in
  /// all.
  void restart(const RitzPairs& pairs, Index top, Index bottom, double watched);
  /// Writes the vectors of pairs `first` onwards to the rows of `out`.
  void vectors(const RitzPairs& pairs, Index first, Output out) const;

  /// Whether the operator has no eigenvalue at or below `watched`, with a chance of error under
  /// 1e-9. It must be the value given at every restart.
  [[nodiscard]] bool rules_out(const RitzPairs& pairs, double watched) const;

 private:
  void orthonormalise_next(Index first_coupled);
  void add_noise(double norm);
  [[nodiscard]] RowMajor start_overlap(const RitzPairs& pairs, double watched) const;
  [[nodiscard]] RowMajor combine(const RowMajor& weights) const;

  SymmetricOperator& op_;
  Context& context_;
  Index width_;
  Index capacity_;
  Index size_ = 0;
  Index restarted_at_ = 0;
  RowMajor basis_;      // V, then Q.
  RowMajor projected_;  // The upper triangle of H.
  RowMajor coupling_;
  RowMajor next_;
  RowMajor carried_overlap_;
  double squared_norm_ = 0;  // Of the largest product yet.
  bool exhausted_ = false;
  Random random_;
};

}  // namespace ordinate::detail
