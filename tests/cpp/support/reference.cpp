#include "support/reference.hpp"

#include <Eigen/Eigenvalues>

namespace {

using Eigen::MatrixXd;

MatrixXd copy_of(const ordinate::MatrixView& view) {
  using Strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  return Eigen::Map<const MatrixXd, 0, Strides>(static_cast<const double*>(view.data), view.rows,
                                                view.cols, {view.col_stride, view.row_stride});
}

MatrixXd centred(const MatrixXd& a) { return a.rowwise() - a.colwise().mean(); }

}  // namespace

std::vector<double> reference_eigenvalues(const ordinate::MatrixView& matrix) {
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(copy_of(matrix), Eigen::EigenvaluesOnly);
  const std::vector ascending(solver.eigenvalues().begin(), solver.eigenvalues().end());
  return {ascending.rbegin(), ascending.rend()};
}

double first_pca_inertia(const ordinate::MatrixView& table) {
  const MatrixXd x = centred(copy_of(table));
  return reference_eigenvalues(MatrixXd(x.transpose().lazyProduct(x))).front();
}

double first_pcoa_eigenvalue(const ordinate::MatrixView& distances) {
  const MatrixXd halved_squares = -0.5 * copy_of(distances).cwiseAbs2();
  return reference_eigenvalues(centred(centred(halved_squares).transpose())).front();
}
