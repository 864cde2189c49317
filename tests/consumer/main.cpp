// A program with Eigen code of its own, built with other flags than the library's.

#include <Eigen/SparseCore>
#include <array>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <ordinate/ordinate.hpp>
#include <vector>

namespace {

Eigen::Map<const Eigen::MatrixXd> mapped(const ordinate::Matrix& m) {
  return {m.data(), m.rows(), m.cols()};
}

}  // namespace

int main() {
  constexpr Eigen::Index n = 700;
  Eigen::MatrixXd points = Eigen::MatrixXd::Random(n, 3);
  points.rowwise() -= points.colwise().mean().eval();
  Eigen::MatrixXd d(n, n);
  for (Eigen::Index i = 0; i < n; ++i)
    d.col(i) = (points.rowwise() - points.row(i)).rowwise().norm();

  const auto fit = ordinate::pcoa(ordinate::DistanceView::square(d),
                                  {.n_components = 3, .correction = ordinate::Correction::lingoes});
  const auto map = mapped(fit.coordinates);
  const Eigen::MatrixXd scatter = points.transpose() * points;
  const auto eigen = ordinate::symmetric_eigen(scatter);
  Eigen::RowVector3d placed;
  ordinate::transform(fit, d.col(5), {placed.data(), 3});
  const ordinate::Matrix shares = ordinate::contributions(fit.coordinates);

  const ordinate::PcaOptions options{.n_components = 3, .scale = false, .ddof = 1};
  const auto components = ordinate::pca(points, options);
  const Eigen::SparseMatrix<double> sparse = points.sparseView();
  Eigen::RowVector3d scores;
  const Eigen::Vector3d row = points.row(5);
  ordinate::transform(components, row, {scores.data(), 3});

  std::vector<double> pairs(n * (n - 1) / 2);
  ordinate::pairwise_distances(points, ordinate::Metric::euclidean, std::span(pairs));
  const auto scaling = ordinate::mds(ordinate::DistanceView::condensed(pairs), {.n_components = 3});

  const ordinate::Matrix raw =
      ordinate::pca(ordinate::MatrixView::col_major(points.data(), n, 3), options).coordinates;

  const std::array errors{
      (mapped(raw) - mapped(components.coordinates)).norm(),
      (mapped(scaling.coordinates) - map).norm(),
      std::abs((n - 1) * components.eigenvalues[0] - eigen.eigenvalues[0]),
      (mapped(ordinate::pca(sparse, options).coordinates) - mapped(components.coordinates)).norm(),
      (scores.cwiseAbs() - placed.cwiseAbs()).norm(),
      (map * map.transpose() - points * points.transpose()).norm(),
      std::abs(fit.eigenvalues[0] - eigen.eigenvalues[0]),
      (placed - map.row(5)).norm(),
      std::abs(mapped(shares).sum() - 3)};
  for (const double error : errors) {
    std::cout << "error " << error << '\n';
    if (!(error < 1e-9)) return EXIT_FAILURE;
  }

  pairs[1] = std::nan("");
  try {
    ordinate::pcoa(ordinate::DistanceView::condensed(pairs));
  } catch (const ordinate::CellError& error) {
    return error.column() == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
  }
  return EXIT_FAILURE;
}
