#include "solver/lane_eigen.hpp"

#include "support/known_operator.hpp"

namespace ordinate::detail {
namespace {

TEST_CASE("LaneEigen solves each lane's own matrix, beside one that is not finite") {
  for (const Index n : {1, 2, 3, 9, 30}) {
    CAPTURE(n);
    LaneEigen eigen(n);
    std::vector<Array> spectra;
    std::vector<RowMajor> matrices;
    for (Index lane = 0; lane < lanes; ++lane) {
      spectra.emplace_back(evenly(n, -1, 1).max(0.2 * static_cast<double>(lane) - 1));
      matrices.push_back(KnownOperator(spectra.back()).matrix);
      eigen.matrix.cells().col(lane) = array(matrices.back().data(), n * n);
    }
    eigen.matrix.cells()(0, lanes - 1) = not_a_number;
    eigen.solve();
    CHECK(eigen.values.cells().col(lanes - 1).hasNaN());
    for (Index lane = 0; lane + 1 < lanes; ++lane) {
      Array values = eigen.values.cells().col(lane);
      const Input columns(&eigen.vectors.cells()(0, lane), n, n, lanes, n * lanes);
      check_orthonormal(columns);
      RowMajor diagonal = identity(n);
      diagonal.diagonal() = values;
      CHECK(difference(in_basis(matrices[lane], columns), diagonal) <= rounding(n));
      std::ranges::sort(std::span(values.data(), n));
      CHECK(difference(values, spectra[lane]) <= rounding(n));
    }
  }
}

}  // namespace
}  // namespace ordinate::detail
