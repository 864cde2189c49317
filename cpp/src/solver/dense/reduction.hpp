#pragma once

#include "kernels/arrays.hpp"
#include "solver/dense/packed_symmetric.hpp"
#include "solver/dense/reflectors.hpp"
#include "system/context.hpp"

// Orthogonal reductions of a symmetric matrix. Each leaves its reflectors in the matrix's rows.
namespace ordinate::detail {

struct Tridiagonal {
  explicit Tridiagonal(Index size) : diagonal(size), off_diagonal(size) {}

  Array diagonal;
  Array off_diagonal;  ///< Entry i joins i and i + 1; the last is 0.
};

/// One stage. It reads the matrix once for each row, so it suits one that fits in cache.
Tridiagonal reduce_to_tridiagonal(PackedSymmetric& matrix, Context& context);

/// A band with room for the chase: a bandwidth left of the diagonal, two right of it, and zero
/// rows past the end, so that every block is whole.
class Band {
 public:
  static constexpr Index stride = 3 * bandwidth;

  explicit Band(Index size) : size_(size), values_(workspace(size + 3 * bandwidth, stride + 1)) {
    values_.setZero();
  }
  [[nodiscard]] Index size() const { return size_; }
  double& operator()(Index row, Index col) { return values_(bandwidth + row * stride + col); }

 private:
  Index size_;
  RowMajor values_;
};

/// The first of two stages (Bischof, Lang and Sun 2000), made of matrix products.
Band reduce_to_band(PackedSymmetric& matrix, Context& context);

/// The second. `kept` may be null if no eigenvectors are wanted.
Tridiagonal chase_bulges(Band& band, BandReflectors* kept, Context& context);

/// How far a reduction has got, out of 1, when `remaining` of `size` rows are left.
inline double reduced_share(Index remaining, Index size) {
  const double left = static_cast<double>(remaining) / static_cast<double>(size);
  return 1 - left * left * left;
}

}  // namespace ordinate::detail
