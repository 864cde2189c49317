#include "methods/eigen/symmetric_eigen.hpp"

#include <utility>

#include "kernels/products.hpp"
#include "kernels/triangle_product.hpp"
#include "methods/axes/axes.hpp"
#include "methods/axes/options.hpp"
#include "pairs/fill_from_tiles.hpp"
#include "pairs/stored_pairs.hpp"
#include "pairs/validation.hpp"
#include "solver/eigensolver.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// The caller's matrix, validated and scaled into the solvers' range.
class StoredOperator final : public SymmetricOperator {
 public:
  StoredOperator(const MatrixView& matrix, Context& context)
      : pairs_(DistanceView::square(matrix)), triangle_(pairs_.triangle()), product_(triangle_) {
    if (size() == 0) refuse("the matrix is empty");
    diagonal_ = triangle_.diagonal();
    const auto square = [](Tile& tile) {
      tile.for_each_run([](double* run, Index count) { array(run, count) *= array(run, count); });
    };
    Survey found = survey(triangle_, [](Tile& /*tile*/) {}, square, {}, context);
    scale_ = scale_into_range(check_symmetric(pairs_, {.conversion = {}, .diagonal = diagonal_},
                                              found.extremes, context));
    if (scale_ != 1) {
      diagonal_ *= scale_;
      const auto read_squares = [&](Tile& tile) {
        read(tile);
        square(tile);
      };
      found.sums = sum_up(triangle_, read_squares, context);
    }
    norm_ = std::sqrt(found.sums.total + diagonal_.square().sum());
  }

  [[nodiscard]] Index size() const override { return triangle_.size(); }
  [[nodiscard]] double pass_overhead() const override { return pairs_.pass_overhead(); }
  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] double norm() const { return norm_; }

  void multiply(Output y, Input x, Context& context) override {
    if (padded_.cols() != x.cols) resize(padded_, padded(size()), x.cols).setZero();
    copy(padded_, x);
    copy(y, product_([this](Tile& tile) { read(tile); }, padded_, context).topRows(size()));
    for (Index i = 0; i < size(); ++i) add_multiple(&y(i, 0), diagonal_[i], &x(i, 0), x.cols);
  }

  void fill(PackedSymmetric& matrix, Context& context) override {
    fill_from_tiles(matrix, triangle_, [this](Tile& tile) { read(tile); }, context);
    for (Index i = 0; i < size(); ++i) matrix(i, i) = diagonal_[i];
  }

 private:
  void read(Tile& tile) const {
    triangle_.read(tile);
    if (scale_ == 1) return;
    tile.for_each_run([this](double* run, Index count) { array(run, count) *= scale_; });
  }

  StoredPairs pairs_;
  const Triangle& triangle_;
  TriangleProduct product_;
  Array diagonal_;
  RowMajor padded_;
  double scale_ = 1;
  double norm_ = 0;
};

}  // namespace

EigenResult symmetric_eigen(const MatrixView& matrix, const EigenOptions& options,
                            Context& context) {
  const Index n = DistanceView::square(matrix).size();
  const Spectrum spectrum =
      check_options(options, {.least = 0, .most = n, .size = n, .unit = "rows"},
                    {.rows = n, .default_vectors = n}, context);
  StoredOperator op(matrix, context);

  const double noise = 8 * epsilon * op.norm();
  EigenRequest request{.count = options.n_components.value_or(n),
                       .all_values = spectrum == Spectrum::all,
                       .solver = noise > 0 ? options.solver : Solver::dense,
                       .tol = options.tol,
                       .noise = noise,
                       .zero = noise};
  if (spectrum == Spectrum::ends) {
    const auto allowed = [&](std::span<const double> /*leading*/, double estimate) {
      return options.tol / 100 * std::abs(estimate);
    };
    request.lowest = {.allowed_error = allowed, .is_slow = true};
  }
  EigenSolution solution = solve(op, request, context);

  const Array values = solution.values / op.scale();
  const double lowest = solution.lowest / op.scale();
  check_range(values.size() > 0 ? std::max(values[0], -lowest) : 0, 1, "matrix");
  EigenResult result;
  result.eigenvalues = to_vector(values.head(request.count));
  result.eigenvectors = std::move(solution.vectors);
  context.for_pieces(request.count, 8, 10 * static_cast<double>(n), [&](Index first, Index count) {
    for (Index k = first; k < first + count; ++k) {
      auto vector = column(result.eigenvectors, k);
      if (orientation(vector.data(), n) < 0) vector = 0 - vector;
    }
  });
  if (spectrum == Spectrum::all) result.spectrum = to_vector(values);
  if (spectrum != Spectrum::top) result.min_eigenvalue = lowest;
  result.solver = solution.report;
  return result;
}

}  // namespace ordinate::detail
