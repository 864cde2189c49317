#include "support/jobs.hpp"
#include "support/reference.hpp"

namespace {

using ordinate::Span;
using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// Each would be written in the wrong places.
static_assert(!std::convertible_to<Eigen::MatrixXd&, Span<double>>);
static_assert(!std::convertible_to<Eigen::MatrixXd::RowXpr, Span<double>>);
static_assert(!std::convertible_to<const Eigen::VectorXd&, Span<double>>);

TEST_CASE("Eigen's vectors are weights and outputs") {
  const Eigen::MatrixXd table = Eigen::MatrixXd::Random(20, 4);
  Eigen::VectorXd weights = Eigen::VectorXd::Ones(20);
  weights.tail(5).setZero();
  const auto fit = ordinate::pca(table, {.n_components = 2, .scale = false, .weights = weights});
  CHECK(15 * fit.eigenvalues[0] == near(first_pca_inertia(table.topRows(15))));

  Eigen::VectorXd one(2);
  ordinate::transform(fit, table.row(3), one);
  CHECK(one[1] == near(fit.coordinates(3, 1)));
  Rows all(20, 2);
  ordinate::transform(fit, table, all);
  ordinate::transform(fit, table.row(9), all.row(0));
  CHECK(all(0, 1) == near(all(9, 1)));
  Rows rebuilt(20, 4);
  const auto whole = ordinate::pca(table);
  ordinate::inverse_transform(whole, whole.coordinates, rebuilt);
  CHECK(rebuilt.isApprox(table));
  Rows wider(20, 3);
  CHECK_THROWS_AS(ordinate::transform(fit, table, wider.leftCols(2)), std::invalid_argument);

  Eigen::VectorXd pairs(ordinate::count_pairs(20));
  ordinate::pairwise_distances(table, ordinate::Metric::cityblock, pairs);
  CHECK(pairs[0] == near((table.row(0) - table.row(1)).lpNorm<1>()));
}

TEST_CASE("cos2 of a result") {
  const Eigen::MatrixXd table = Eigen::MatrixXd::Random(20, 2);
  const auto fit = ordinate::pca(table);
  const auto floats = ordinate::pca(table, {.dtype = ordinate::ElementType::float32});
  for (const ordinate::Matrix& shares :
       {ordinate::cos2(fit), ordinate::cos2(floats),
        ordinate::cos2(fit.coordinates, fit.squared_norms, fit.eigenvalues)}) {
    CHECK(shares(7, 0) + shares(7, 1) == near(1, 1e-6));
  }
}

}  // namespace
