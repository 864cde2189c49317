// Awkward sizes in each layout, on buffers with no room to spare, so that the sanitizers see each
// kernel's edges.

#include <Eigen/SparseCore>
#include <ordinate/ordinate.hpp>
#include <vector>

#include "support/examples.hpp"
#include "support/reference.hpp"

namespace ordinate {
namespace {

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

void check_each_layout(Index n, Index p) {
  INFO(n, " x ", p);
  const Eigen::MatrixXd table = random_table(n, p);
  const RowMajor by_rows = table;
  const Eigen::SparseMatrix<double> csc = table.sparseView();
  const Eigen::SparseMatrix<double, Eigen::RowMajor> csr = csc;
  const auto expected = near(first_pca_inertia(table));
  for (const TableView& view : std::vector<TableView>{table, by_rows, csc, csr}) {
    const auto few = pca(
        view,
        {.n_components = 1, .scale = false, .spectrum = Spectrum::top, .solver = Solver::krylov});
    CHECK(static_cast<double>(n) * few.eigenvalues[0] == expected);
    CHECK(linear_pcoa(view, Metric::euclidean).eigenvalues[0] == expected);
    const auto all = pca(view);
    RowMajor placed(n, all.coordinates.cols());
    transform(all, view, std::span(placed.data(), placed.size()));
    CHECK(std::abs(inverse_transform(all, placed)(n - 1, p - 1) - table(n - 1, p - 1)) < 1e-9);
    CHECK(std::abs(procrustes(placed, placed, all.coordinates)(0, 0) - placed(0, 0)) < 1e-9);
    CHECK(project_variables(all.coordinates, view).cos2(0, 0) ==
          near(variables(all).cos2(0, 0), 1e-6));
  }
}

TEST_CASE("PCA at awkward sizes, in each layout") {
  for (const Index n : {2, 9, 67, 131}) {
    for (const Index p : {1, 7, 17, 130}) check_each_layout(n, p);
  }
}

TEST_CASE("PCA in floats at awkward sizes") {
  for (const Index p : {3, 48, 49, 71}) {
    CAPTURE(p);
    const Eigen::MatrixXd table = random_table(263, p);
    const Index axes = std::min<Index>(p, 17);
    const auto fit =
        pca(table, {.n_components = axes, .scale = false, .dtype = ElementType::float32});
    CHECK(263 * fit.eigenvalues[0] == near(first_pca_inertia(table), 1e-5));
    std::vector<float> placed(263 * axes);
    transform(fit, table, placed);
    CHECK(placed.back() == doctest::Approx(fit.float_coordinates(262, axes - 1)));
  }
}

}  // namespace
}  // namespace ordinate
