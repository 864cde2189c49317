#pragma once

#include <doctest/doctest.h>

#include <Eigen/Core>
#include <array>

/// Equal within a share of the value.
inline doctest::Approx near(double expected, double tolerance = 1e-9) {
  return doctest::Approx(expected).epsilon(tolerance).scale(0);
}

/// Condensed distances that are not Euclidean. The values expected of them are R's.
inline constexpr std::array<double, 10> five{1, 5, 4, 2, 2, 6, 3, 1, 6, 2};

inline Eigen::MatrixXd five_as_square() {
  Eigen::MatrixXd d = Eigen::MatrixXd::Zero(5, 5);
  const double* next = five.data();
  for (Eigen::Index i = 0; i < 5; ++i) {
    for (Eigen::Index j = i + 1; j < 5; ++j) d(i, j) = d(j, i) = *next++;
  }
  return d;
}

inline Eigen::MatrixXd manhattan(const Eigen::MatrixXd& points) {
  const Eigen::MatrixXd columns = points.transpose();
  Eigen::MatrixXd d(points.rows(), points.rows());
  for (Eigen::Index i = 0; i < d.rows(); ++i) {
    d.col(i) = (columns.colwise() - columns.col(i)).cwiseAbs().colwise().sum();
  }
  return d;
}

/// About half of its entries are 0.
inline Eigen::MatrixXd random_table(Eigen::Index n, Eigen::Index p) {
  return Eigen::MatrixXd::Random(n, p).cwiseMax(0.0) + Eigen::MatrixXd::Identity(n, p);
}
