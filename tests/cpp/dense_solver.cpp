// Both reductions, at every size up to past each block boundary, with all eigenvectors.

#include <string>
#include <utility>

#include "check.hpp"
#include "solver/dense/dense_eigen.hpp"

namespace {

using namespace ordinate;
using namespace ordinate::detail;

void check_backward_stable(const Rows& a, DenseEigen::Stages stages, int threads) {
  const Index n = a.rows();
  const Execution execution{.n_threads = threads};
  Context context(execution);
  PackedSymmetric packed(n);
  packed.write_upper(0, 0, a);
  const DenseEigen eigen(std::move(packed), stages, true, context);
  Rows vectors(n, n);
  eigen.vectors(0, vectors, context);

  const Rows stretched = vectors.array().colwise() * eigen.values();
  const double limit = 10 * static_cast<double>(n) * epsilon;
  const std::string size = "at size " + std::to_string(n);
  check((vectors * a - stretched).norm() <= limit * eigen.values().abs().maxCoeff(), size);
  check((vectors * vectors.transpose() - Rows::Identity(n, n)).norm() <= limit, size);
}

Rows random_symmetric(Index n) {
  const Rows a = Rows::Random(n, n);
  return a + a.transpose();
}

}  // namespace

int main() {
  for (const auto stages : {DenseEigen::Stages::one, DenseEigen::Stages::two}) {
    for (Index n = 1; n <= 200; ++n) {
      check_backward_stable(random_symmetric(n), stages, 1);
      check_backward_stable(Rows::Ones(n, n), stages, 1);
    }
    for (const int threads : {2, 5}) check_backward_stable(random_symmetric(803), stages, threads);
  }
}
