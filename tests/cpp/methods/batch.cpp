#include <ordinate/ordinate.hpp>

#include "support/examples.hpp"
#include "support/reference.hpp"

namespace ordinate {
namespace {

TEST_CASE("stacks of awkward sizes, whose items lie side by side") {
  constexpr Index items = 11;
  for (const Index n : {2, 3, 9, 64, 65}) {
    CAPTURE(n);
    Eigen::MatrixXd all(n, items * n);
    for (Index i = 0; i < items; ++i)
      all.middleCols(i * n, n) = manhattan(Eigen::MatrixXd::Random(n, 4));
    const batch::Stack stack{.first = all.leftCols(n), .items = items, .item_stride = n * n};
    const auto eigen = batch::symmetric_eigen(stack);
    const auto maps = batch::pcoa(stack, {.n_components = 1});
    const auto tables = batch::pca(stack, {.scale = false});
    for (Index i = 0; i < items; ++i) {
      const Eigen::MatrixXd d = all.middleCols(i * n, n);
      CHECK(eigen.eigenvalues(n - 1, i) == near(reference_eigenvalues(d).back()));
      CHECK(maps.eigenvalues(0, i) == near(first_pcoa_eigenvalue(d)));
      CHECK(static_cast<double>(n) * tables.eigenvalues(0, i) == near(first_pca_inertia(d)));
    }
  }
}

}  // namespace
}  // namespace ordinate
