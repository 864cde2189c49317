// Awkward sizes in each layout, on buffers with no room to spare, so that the sanitizers see each
// kernel's edges.

#include <numeric>
#include <ordinate/ordinate.hpp>
#include <vector>

#include "support/examples.hpp"
#include "support/reference.hpp"

namespace ordinate {
namespace {

TEST_CASE("the correction constants are R's") {
  CHECK(lingoes_constant(DistanceView::condensed(five)) == near(14.0946395218585));
  CHECK(cailliez_constant(DistanceView::condensed(five)) == near(8.10232109377535));
}

TEST_CASE("PCoA from a sampled start, in each layout") {
  constexpr Index n = 1203;
  Eigen::MatrixXd points = Eigen::MatrixXd::Random(n, 90);
  for (Index j = 0; j < 90; ++j) points.col(j) /= static_cast<double>(j + 1);
  std::vector<double> pairs(count_pairs(n));
  std::vector<double> square(n * n);
  pairwise_distances(points, Metric::euclidean, std::span(pairs));
  pairwise_distances(points, points, Metric::euclidean, std::span(square));
  const auto rows = MatrixView::row_major(square.data(), n, n);
  for (const auto& view : {DistanceView::square(rows), DistanceView::square(rows.transposed()),
                           DistanceView::condensed(pairs)}) {
    const auto fit = pcoa(view, {.n_components = 5, .execution = {.n_threads = 3}});
    CHECK(fit.eigenvalues[0] == near(first_pca_inertia(points)));
  }
}

TEST_CASE("PCoA at awkward sizes, in each layout") {
  for (const Index n : {2, 3, 8, 9, 17, 65, 129, 145, 271}) {
    CAPTURE(n);
    const Eigen::MatrixXd points = Eigen::MatrixXd::Random(n, 5);
    const Eigen::MatrixXd d = manhattan(points);
    const auto expected = near(first_pcoa_eigenvalue(d));
    std::vector<double> pairs(count_pairs(n));
    pairwise_distances(points, Metric::cityblock, std::span(pairs));

    for (const auto& view : {DistanceView::square(d), DistanceView::square(d.transpose()),
                             DistanceView::condensed(pairs)}) {
      for (const Solver solver : {Solver::dense, Solver::krylov}) {
        const auto fit =
            pcoa(view, {.n_components = 1, .spectrum = Spectrum::ends, .solver = solver});
        CHECK(fit.eigenvalues[0] == expected);
        std::vector<double> placed(n);
        transform(fit, d, placed);
        CHECK(std::inner_product(placed.begin(), placed.end(), placed.begin(), 0.0) == expected);
      }
      std::vector<double> gower(n * n);
      double_center(view, gower);
      CHECK(symmetric_eigen(MatrixView::row_major(gower.data(), n, n)).eigenvalues[0] == expected);
    }
  }
}

}  // namespace
}  // namespace ordinate
