// Every method at awkward sizes and in each layout, on buffers with no room to spare, so that the
// sanitizers see each kernel's edges. Eigen's own solver gives the answers.

#include <Eigen/Eigenvalues>
#include <numeric>

#include "check.hpp"
#include "jobs.hpp"

namespace {

using namespace ordinate;
using Eigen::MatrixXd;
using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

double largest_eigenvalue(const MatrixXd& a) {
  return Eigen::SelfAdjointEigenSolver<MatrixXd>(a, Eigen::EigenvaluesOnly)
      .eigenvalues()
      .maxCoeff();
}

MatrixXd centred(const MatrixXd& a) { return a.rowwise() - a.colwise().mean(); }

// Two holders, with tiles cut at `cut`.
Remote in_pieces(const MatrixXd& d, Index cut) {
  const Index rest = d.rows() - cut;
  const auto ask = [&d, cut, rest](const Message& request, bool /*needs_mirrors*/) {
    const std::vector<Piece> first{{.values = d.topLeftCorner(cut, cut), .rows = cut, .cols = cut},
                                   {.values = d.topRightCorner(cut, rest),
                                    .col = cut,
                                    .rows = cut,
                                    .cols = rest,
                                    .mirror = d.bottomLeftCorner(rest, cut)}};
    const std::vector<Piece> second{{.values = d.bottomRightCorner(rest, rest),
                                     .row = cut,
                                     .col = cut,
                                     .rows = rest,
                                     .cols = rest}};
    return std::vector{answer(request, first), answer(request, second)};
  };
  return {.rows = d.rows(), .cols = d.cols(), .ask = ask};
}

void check_distance_methods(Index n) {
  const std::string size = "at n = " + std::to_string(n);
  const MatrixXd points = MatrixXd::Random(n, 5);
  const MatrixXd d = manhattan(points);
  const RowMajor by_rows = d;
  const double expected = largest_eigenvalue(-0.5 * centred(centred(d.cwiseAbs2()).transpose()));
  std::vector<double> pairs(n * (n - 1) / 2);
  pairwise_distances(points, Metric::cityblock, std::span(pairs));

  for (const auto& view :
       {DistanceView::square(d), DistanceView::square(by_rows), DistanceView::condensed(pairs)}) {
    for (const Solver solver : {Solver::dense, Solver::krylov}) {
      const auto fit =
          pcoa(view, {.n_components = 1, .spectrum = Spectrum::ends, .solver = solver});
      check(near(fit.eigenvalues[0], expected), size);
      std::vector<double> placed(n);
      transform(fit, d, placed);
      check(near(std::inner_product(placed.begin(), placed.end(), placed.begin(), 0.0), expected),
            size);
    }
    std::vector<double> gower(n * n);
    double_center(view, gower);
    check(near(symmetric_eigen(MatrixView::row_major(gower.data(), n, n)).eigenvalues[0], expected),
          size);
  }
  check(near(pcoa(in_pieces(d, 1 + n / 3), {.n_components = 1}).eigenvalues[0], expected), size);
}

void check_scaling(Index n) {
  std::vector<double> pairs(n * (n - 1) / 2);
  pairwise_distances(MatrixXd(MatrixXd::Random(n, 2)), Metric::euclidean, std::span(pairs));
  pairs[1] = std::nan("");
  for (const Scaling kind : {Scaling::metric, Scaling::ordinal}) {
    check(mds(DistanceView::condensed(pairs), {.kind = kind}).stress < 1e-4);
  }
}

void check_pca(Index n, Index p) {
  const std::string size = "at " + std::to_string(n) + " x " + std::to_string(p);
  const MatrixXd table = MatrixXd::Random(n, p).cwiseMax(0.0) + MatrixXd::Identity(n, p);
  const RowMajor by_rows = table;
  const Eigen::SparseMatrix<double> csc = table.sparseView();
  const Eigen::SparseMatrix<double, Eigen::RowMajor> csr = csc;
  const double expected = largest_eigenvalue(centred(table).transpose() * centred(table));
  for (const TableView& view : std::vector<TableView>{table, by_rows, csc, csr}) {
    const auto few = pca(
        view,
        {.n_components = 1, .scale = false, .spectrum = Spectrum::top, .solver = Solver::krylov});
    check(near(static_cast<double>(n) * few.eigenvalues[0], expected), size);
    check(near(linear_pcoa(view, Metric::euclidean).eigenvalues[0], expected), size);
    const auto all = pca(view);
    RowMajor placed(n, all.coordinates.cols());
    transform(all, view, std::span(placed.data(), placed.size()));
    check(std::abs(inverse_transform(all, placed)(n - 1, p - 1) - table(n - 1, p - 1)) < 1e-9,
          size);
    check(std::abs(procrustes(placed, placed, all.coordinates)(0, 0) - placed(0, 0)) < 1e-9, size);
    check(
        near(project_variables(all.coordinates, view).cos2(0, 0), variables(all).cos2(0, 0), 1e-6),
        size);
  }
  if (n <= p) return;
  const auto ask = [&](const Message& request, bool /*needs_mirrors*/) {
    const std::vector<Piece> pieces{
        {.values = table.topRows(1), .rows = 1, .cols = p},
        {.values = table.bottomRows(n - 1), .row = 1, .rows = n - 1, .cols = p}};
    return std::vector<Message>{answer(request, pieces)};
  };
  check(
      near(linear_pcoa(Remote{.rows = n, .cols = p, .ask = ask}, Metric::euclidean).eigenvalues[0],
           expected),
      size);
}

}  // namespace

int main() {
  for (const Index n : {2, 3, 8, 9, 17, 65, 129, 145, 271}) check_distance_methods(n);
  for (const Index n : {9, 33, 270}) check_scaling(n);
  for (const Index n : {2, 9, 67, 131}) {
    for (const Index p : {1, 7, 17, 130}) check_pca(n, p);
  }
}
