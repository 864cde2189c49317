#include "solver/dense/secular.hpp"

#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

// The poles lie `gap` apart from 0.5 on, and every third entry of z is scaled by `weight`.
void check_secular(Index n, double gap, double weight, int thread_count = 1) {
  INFO("size ", n, ", gap ", gap, ", weight ", weight);
  Threads threads(thread_count);
  const RowMajor noise = random_matrix(1, n);
  Secular secular;
  secular.size = n;
  secular.poles.setConstant(padded(n), Secular::distant_pole);
  secular.z.setZero(padded(n));
  for (Index i = 0; i < n; ++i) {
    secular.poles[i] = 0.5 + gap * static_cast<double>(i);
    secular.z[i] =
        (noise(0, i) + std::copysign(0.1, noise(0, i))) * (i % 3 == 0 ? weight : 1) / std::sqrt(n);
  }
  const Input z(secular.z.data(), 1, n, 0);
  RowMajor a = product(z.transposed(), z);
  for (Index i = 0; i < n; ++i) a(i, i) += secular.poles[i];

  secular.solve(threads.context);
  const Array roots = secular.origins + secular.offsets;
  RowMajor vectors = filled(n, padded(n), 0);
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < n; i += lanes) store(&vectors(j, i), secular.entries(i, j));
    vectors.row(j).normalize();
  }
  check_spectrum(a, roots);
  check_eigenpairs(a, roots, vectors.leftCols(n));
}

TEST_CASE("Secular gives orthogonal eigenvectors, however close the poles and small the weights") {
  for (const Index n :
       {Index{1}, Index{2}, Index{3}, pad_width, pad_width + 1, Index{33}, Index{65}}) {
    for (const double gap : {1e-2, 1e-13}) {
      for (const double weight : {1.0, 1e-12}) check_secular(n, gap, weight);
    }
  }
  check_secular(201, 1e-3, 1, 3);
}

}  // namespace
}  // namespace ordinate::detail
