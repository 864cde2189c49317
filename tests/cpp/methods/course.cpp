// Expected values are closed forms, or come from Eigen's QR.

#include <Eigen/QR>
#include <cmath>
#include <limits>
#include <ordinate/ordinate.hpp>
#include <utility>
#include <vector>

#include "support/examples.hpp"

namespace ordinate {
namespace {

Eigen::Map<const Eigen::MatrixXd> mapped(const Matrix& matrix) {
  return {matrix.data(), matrix.rows(), matrix.cols()};
}

Eigen::MatrixXd centred(const Eigen::MatrixXd& table) {
  return table.rowwise() - table.colwise().mean();
}

struct Tables {
  Eigen::MatrixXd x = Eigen::MatrixXd::Random(30, 3).array() + 5;
  Eigen::MatrixXd y = Eigen::MatrixXd::Random(30, 4);
  Eigen::MatrixXd slopes = centred(x).householderQr().solve(centred(y));
};

TEST_CASE_FIXTURE(Tables, "with every axis, each regression is least squares") {
  for (const auto method : {pls, pcr, reduced_rank_regression}) {
    const RegressionResult fit = method(x, y, {.n_components = 3});
    CHECK(mapped(coefficients(fit).slopes).isApprox(slopes, 1e-10));
    Eigen::VectorXd predicted(4);
    predict(model_of(fit), Eigen::VectorXd(x.row(0)), predicted);
    CHECK(predicted[1] == near(centred(x).row(0).dot(slopes.col(1)) + y.col(1).mean()));
    CHECK(method(x, Eigen::MatrixXd(x * slopes), {}).real_axes == 3);
  }
  y(2, 1) = std::numeric_limits<double>::quiet_NaN();
  CHECK_THROWS_WITH_AS(pls(x, y), "cell (2, 4) is missing (NaN)", CellError);
}

TEST_CASE_FIXTURE(Tables, "one response's canonical correlation is its multiple correlation") {
  const double r = (centred(x) * slopes.col(0)).norm() / centred(y).col(0).norm();
  CHECK(canonical_correlation(x, y.col(0)).correlations[0] == near(r));
  CHECK_THROWS_AS(canonical_correlation(x.topRows(7), y.topRows(7)), OptionError);
}

TEST_CASE_FIXTURE(Tables, "a gap in a table of rank 1 is filled exactly") {
  Eigen::MatrixXd table = x.col(0) * y.row(0);
  const double hidden = std::exchange(table(4, 2), std::numeric_limits<double>::quiet_NaN());
  const PcaResult fit = pca(table, {.n_components = 1, .missing = Missing::iterative});
  CHECK(fit.imputed(4, 2) == near(hidden, 1e-7));
  Eigen::VectorXd placed(1);
  transform(model_of(fit), table.row(4), placed);
  CHECK(placed[0] == near(fit.coordinates(4, 0), 1e-7));
}

TEST_CASE("two variables are rotated to equal shares") {
  const Eigen::Matrix2d covariances{{4, 3.6}, {3.6, 9}};
  const PcaResult fit = pca_from_covariance(covariances);
  CHECK(fit.eigenvalues[0] == near(1.6));
  CHECK(rotated(fit).eigenvalues[0] == near(1));
  CHECK(compare_rules(fit, 0.9)[0].n_components == 2);
}

TEST_CASE_FIXTURE(Tables, "rotated and reversed fits place their own rows") {
  const PcaResult fit = pca(y, {.n_components = 2});
  const std::vector<Index> second{1};
  const PcaResult turned = flipped(rotated(fit), second);
  Eigen::VectorXd placed(2);
  transform(turned, y.row(3), placed);
  CHECK(placed[1] == near(turned.coordinates(3, 1)));
  CHECK(placed[1] == near(-rotated(fit).coordinates(3, 1)));
  CHECK(mapped(cos2(turned)).row(3).sum() == near(mapped(cos2(fit)).row(3).sum()));
  CHECK_THROWS_AS(flipped(fit, std::vector<Index>{2}), OptionError);
}

TEST_CASE("an axis is described by an analysis of variance") {
  // With 1 and 2 degrees of freedom, p is 1 - |r|.
  const Eigen::Vector4d axis{0, 2, 4, 6};
  const std::vector<Index> groups{0, 0, 1, 1};
  const AxisDescription found = describe_axes(axis, {.factors = {groups}, .alpha = 1});
  CHECK(found.factors[0].value == near(0.8));
  CHECK(found.factors[0].p_value == near(1 - std::sqrt(0.8)));
  CHECK(found.categories[0].group == 1);
  CHECK(found.categories[0].value == near(2));
}

}  // namespace
}  // namespace ordinate
