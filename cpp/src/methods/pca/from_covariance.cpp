// The PCA of a table of which only the covariances are known.

#include "kernels/elements.hpp"
#include "methods/axes/axes.hpp"
#include "methods/axes/options.hpp"
#include "methods/axes/rules.hpp"
#include "methods/eigen/symmetric_eigen.hpp"
#include "ordinate/pca.hpp"

namespace ordinate::detail {
namespace {

// Rounding p x p correlations to two decimals moves an eigenvalue by less than this times sqrt(p).
constexpr double printed_rounding = 0.01;

// Refuses cells that no table gives, and evens out rounding across the diagonal. Returns the
// standard deviations.
Array checked_deviations(RowMajor& cells, double tolerance) {
  const Index p = cells.rows();
  for (Index i = 0; i < p; ++i) {
    for (Index j = 0; j < p; ++j) {
      const double cell = cells(i, j);
      if (!std::isfinite(cell))
        throw CellError(i, j, std::isnan(cell) ? "is missing (NaN)" : "is infinite");
    }
    if (cells(i, i) < 0) throw CellError(i, i, "is a negative variance");
  }
  const Array deviations = cells.diagonal().array().sqrt();
  for (Index i = 0; i < p; ++i) {
    for (Index j = i + 1; j < p; ++j) {
      if (std::abs(cells(i, j)) > (1 + printed_rounding) * deviations[i] * deviations[j]) {
        throw CellError(i, j,
                        message("is ", cells(i, j),
                                ", which makes a correlation beyond 1 or -1: "
                                "this is no covariance or correlation matrix"));
      }
      if (std::abs(cells(i, j) - cells(j, i)) > tolerance * deviations[i] * deviations[j]) {
        throw CellError(i, j,
                        message("is ", cells(i, j), ", but its mirror image is ", cells(j, i),
                                ": the matrix must be symmetric"));
      }
      cells(j, i) = cells(i, j);
    }
  }
  if ((deviations == 0).all()) refuse("every variance is 0");
  return deviations;
}

}  // namespace

PcaResult pca_from_covariance(const MatrixView& matrix, const CovarianceOptions& options,
                              Context& context) {
  const Index p = matrix.rows;
  if (p < 1 || matrix.cols != p) refuse("the matrix must be square, got ", p, " x ", matrix.cols);
  if (options.rows < 0 || options.rows == 1) {
    throw OptionError("n_rows", message("must be at least 2, got ", options.rows));
  }
  if (!options.mean.empty() &&
      !(std::ssize(options.mean) == p && all_finite(array(options.mean)))) {
    throw OptionError("mean", message("must have ", p, " finite entries"));
  }
  const std::optional<Index> count = options.n_components;
  AxisLimits{.most = p, .size = p, .unit = "variables"}.check(count, default_tol);
  check_rule(options.rule, count.has_value(), true);
  require_dense_memory(p, count.value_or(p), sizeof(double) * static_cast<double>(p * p), context);

  RowMajor cells = workspace(p, p);
  RowReader(matrix).read(cells, 0, 0);
  const Array deviations = checked_deviations(cells, input_tolerance(matrix.type));
  const Array scale =
      options.scale ? Array((deviations > 0).select(deviations, 1.0)) : Array::Ones(p);
  for (Index i = 0; i < p; ++i) array(&cells(i, 0), p) /= scale[i] * scale;
  const EigenResult found =
      symmetric_eigen(cells, {.n_components = count, .spectrum = Spectrum::all}, context);

  PcaResult result;
  result.column_inertias = to_vector((deviations / scale).square());
  result.total_inertia = array(result.column_inertias).sum();
  const std::vector<double> spectrum = found.spectrum.value_or(found.eigenvalues);
  Array values = array(spectrum);
  const double allowed = printed_rounding * std::sqrt(static_cast<double>(p)) *
                         array(result.column_inertias).maxCoeff();
  if (values[p - 1] < -allowed) {
    refuse("no table has these covariances: the matrix has an eigenvalue of ", values[p - 1],
           ". That can happen if each pair of columns was measured on different rows");
  }
  const double zero = std::max(16 * epsilon, epsilon_of(matrix.type)) * result.total_inertia;
  values = (values > zero).select(values, 0.0);
  result.spectrum = to_vector(values);
  result.rows = options.rows;
  Index axes = count.value_or((values > 0).count());
  if (options.rule)
    axes = std::max<Index>(1, choose_components(Scree(result), *options.rule, context));

  result.eigenvalues = to_vector(values.head(axes));
  result.real_axes = (values.head(axes) > 0).count();
  result.proportion_explained = shares(result.eigenvalues, result.total_inertia);
  result.cumulative_proportion = running_sum(result.proportion_explained);
  result.loadings = Matrix(p, axes);
  std::copy_n(found.eigenvectors.data(), p * axes, result.loadings.data());
  result.mean = options.mean.empty() ? std::vector<double>(p) : to_vector(array(options.mean));
  result.scale = to_vector(scale);
  result.coordinates = Matrix(0, axes);
  result.solver = found.solver;
  return result;
}

}  // namespace ordinate::detail
