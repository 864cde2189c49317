#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "solver/dense/divide_and_conquer.hpp"
#include "solver/dense/packed_symmetric.hpp"
#include "solver/dense/reflectors.hpp"

namespace ordinate::detail {

/// All eigenvalues of a symmetric matrix, and then whichever eigenvectors are wanted.
class DenseEigen {
 public:
  enum class Stages : std::uint8_t { one, two };

  /// The matrix is 0 or has a norm within 1e-50 to 1e50.
  DenseEigen(PackedSymmetric matrix, Stages stages, bool with_vectors, Context& context);

  /// The faster reduction, if this many vectors will be wanted.
  static Stages best_stages(Index size, Index vectors, const Context& context);

  /// Descending.
  [[nodiscard]] const Array& values() const { return tridiagonal_.values(); }

  /// Prepares for this many vectors.
  void expect_vectors(Index count, Context& context);
  /// Writes eigenvectors `first` onwards to the rows of `out`.
  void vectors(Index first, Output out, Context& context) const;

  /// The peak memory, the vectors included.
  static double bytes(Index size, Index vectors, const Context& context);

 private:
  PackedSymmetric matrix_;
  std::optional<RowReflectors> row_reflectors_;
  std::optional<BandReflectors> band_reflectors_;
  DivideAndConquer tridiagonal_;
};

/// The descending eigenvalues of a matrix at hand, from its upper triangle, and its eigenvectors as
/// rows.
std::pair<Array, RowMajor> small_eigen(Input matrix, Context& context);

}  // namespace ordinate::detail
