// The regularised iterative PCA of Josse and Husson (2012), with the estimate of the noise that
// missMDA's `imputePCA` makes. It fills the gaps from a PCA of the filled table, until they settle.

#include "methods/pca/iterative_pca.hpp"

#include "methods/pca/gaps.hpp"
#include "tables/precision.hpp"

namespace ordinate::detail {
namespace {

constexpr Index most_iterations = 2000;
// A row with fewer values than axes needs some noise, or it would have no one place.
constexpr double least_noise = 1e-11;

// From a fit that has one axis more. Each is shrunk by the noise's share of its eigenvalue.
Matrix shrunken_loadings(const PcaResult& fit, Index rows) {
  const Index axes = fit.loadings.cols() - 1;
  const auto k = static_cast<double>(axes);
  const auto n = static_cast<double>(rows);
  const auto p = static_cast<double>(fit.loadings.rows());
  const double left = fit.total_inertia - array(fit.eigenvalues).head(axes).sum();
  const double noise = std::clamp(n * p / std::min(p, n - 1) * left / ((n - 1 - k) * (p - k)), 0.0,
                                  fit.eigenvalues[axes]);
  Matrix shrunken(fit.loadings.rows(), axes);
  for (Index i = 0; i < axes; ++i) {
    const double value = fit.eigenvalues[i];
    const double signal = value > 0 ? 1 - std::max(noise / value, least_noise) : 0;
    column(shrunken, i) = std::sqrt(std::max(signal, 0.0)) *
                          array(fit.loadings.data() + i * shrunken.rows(), shrunken.rows());
  }
  return shrunken;
}

Index count_axes(const PcaOptions& options, Index n, Index p) {
  if (options.rule || options.keep_empty_axes) {
    throw OptionError("n_components", "must be a number, since the axes fill in the gaps");
  }
  const Index most = std::min(n - 2, p - 1);
  if (most < 1)
    refuse("to predict missing values, at least 3 rows and 2 columns are needed, got ", n, " x ",
           p);
  const Index count = options.n_components.value_or(std::min<Index>(2, most));
  if (count < 1 || count > most) {
    throw OptionError("n_components",
                      message("must be from 1 to ", most, " to predict the missing values of ", n,
                              " x ", p, ", got ", count));
  }
  return count;
}

}  // namespace

PcaResult iterative_pca(const TableView& view, const PcaOptions& options,
                        FunctionRef<PcaResult(const TableView&, const PcaOptions&)> analyse,
                        Context& context) {
  const Index p = view.cols();
  const Index rows = view.rows() - std::ranges::count(options.weights, 0);
  const Index axes = count_axes(options, rows, p);
  const Array epsilons = Precision(view.type(), options.column_epsilons, p).epsilons();
  PcaOptions last = options;
  last.n_components = axes;
  last.column_epsilons = to_span(epsilons);
  PcaOptions each = last;
  each.n_components = axes + 1;
  each.missing = Missing::mean;
  each.spectrum = Spectrum::top;
  each.tol = options.tol / 1000;
  each.dtype = ElementType::float64;
  each.keep_rows = false;

  Stage stage(context, "imputing");
  PcaResult fit = analyse(view, each);
  each.missing = last.missing = Missing::error;
  Gaps gaps(view, context);
  Array values = gaps.of_columns(array(fit.mean));
  gaps.fill(values, context);
  const double goal = options.tol / 10;
  double change = infinity;
  bool converged = values.size() == 0;
  Matrix shrunken;
  Index iterations = 0;
  for (;; fit = analyse(gaps.table, each)) {
    shrunken = shrunken_loadings(fit, rows);
    if (converged) break;
    PcaModel model = fit;
    model.loadings = model.imputation = shrunken;
    model.missing = Missing::iterative;
    Array per_deviation = array(fit.column_inertias).sqrt();
    for (Index j = 0; j < p; ++j) {
      if (per_deviation[j] > 0) per_deviation[j] = column_factor(model, j) / per_deviation[j];
    }
    Gaps::Predicted next = gaps.predicted(model, context);
    const double offset = (array(fit.mean).abs() * per_deviation).maxCoeff();
    const double rounding = 16 * epsilon * (64 + offset + next.condition);
    const double before = std::exchange(
        change, ((next.values - values) * gaps.of_columns(per_deviation)).abs().maxCoeff());
    // The changes shrink at a steady rate, which gives the sum of those to come.
    const double rate = change / before;
    converged = change <= rounding || (change <= options.tol && change * rate <= goal * (1 - rate));
    values = std::move(next.values);
    gaps.fill(values, context);
    if (++iterations == most_iterations || converged) break;
    stage.reach(std::clamp(std::log(change) / std::log(goal), 0.0, 1.0));
  }
  stage.finish();

  PcaResult result = analyse(gaps.table, last);
  result.missing = Missing::iterative;
  result.imputed = std::move(gaps.table);
  result.imputation = std::move(shrunken);
  result.n_iter = iterations;
  result.converged = converged;
  return result;
}

}  // namespace ordinate::detail
