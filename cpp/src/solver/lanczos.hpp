#pragma once

#include "kernels/random.hpp"
#include "solver/problem.hpp"

namespace ordinate::detail {

/// The eigenpairs of the operator within the present basis.
struct RitzPairs {
  Array values;      ///< Descending.
  Array residuals;   ///< |A x - value x| for each, if the products were exact.
  Array errors;      ///< What rough products can have added to that.
  Array latest;      ///< What the last block would add, if it were rough with an error of 1.
  RowMajor weights;  ///< Row i gives vector i in the basis.
};

/// Block Lanczos with full reorthogonalisation and thick restarts (Wu and Simon 2000).
///
/// It keeps A V = V H + Q C E^T, where V is the orthonormal basis, Q the block to come, C their
/// coupling and E^T picks V's last block. That relation gives each residual without a product.
///
/// The later a block comes, the less of it is in the Ritz vectors, so the less the error of its
/// product matters (Simoncini and Szyld 2003).
class Lanczos {
 public:
  /// `width` and `capacity` are whole cache lines, and together fewer than the operator's rows.
  /// A start is used if it is as wide.
  Lanczos(SymmetricOperator& op, Index width, Index capacity, Context& context,
          const Start& start = {});

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] bool is_full() const { return size_ + width_ > capacity_; }
  /// Whether the last block added nothing new in some direction, so that pairs may be exact.
  [[nodiscard]] bool hit_invariant_subspace() const { return exhausted_; }

  /// One product with the operator.
  void extend(bool roughly = false);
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
  void orthonormalise_next(Index first_coupled, Index first_recorded);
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
  RowMajor projected_;  // The upper triangle of H, and then V^T A Q.
  Array errors_;        // Of the product with each vector of V.
  RowMajor coupling_;
  RowMajor next_;
  RowMajor spare_;
  RowMajor carried_overlap_;
  double squared_norm_ = 0;  // Of the largest product yet.
  bool exhausted_ = false;
  bool has_product_ = false;  // Of Q, in `next_`.
  Random random_;
};

}  // namespace ordinate::detail
