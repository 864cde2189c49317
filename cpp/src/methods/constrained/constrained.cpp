// With Q a basis of the model, the constrained axes are Q times the eigenvectors of Q^T G Q.

#include "ordinate/constrained.hpp"

#include "methods/axes/axes.hpp"
#include "methods/axes/options.hpp"
#include "methods/pca/principal_axes.hpp"
#include "methods/testing/anova.hpp"
#include "pairs/stored_pairs.hpp"
#include "solver/dense/dense_eigen.hpp"
#include "solver/projected_operator.hpp"

namespace ordinate::detail {
namespace {

// Unit eigenvectors as rows, and the objects' projections on them, in the inertia's scale.
struct Axes {
  Array values;
  RowMajor vectors;
  RowMajor projections;
};

// The constant vector, and then the basis.
RowMajor as_rows(const Basis& basis, Index n) {
  RowMajor rows = RowMajor::Zero(1 + std::ssize(basis.columns()), padded(n));
  rows.row(0).head(n).setConstant(1 / std::sqrt(static_cast<double>(n)));
  for (Index k = 1; k < rows.rows(); ++k) rows.row(k) = basis.columns()[k - 1];
  return rows;
}

// The eigenvalues of Q^T G Q, and its eigenvectors as rows, given Q and G Q.
std::pair<Array, RowMajor> axes_within(const InertiaOfDistances& /*inertia*/, Input columns,
                                       const RowMajor& product, Context& context) {
  const RowMajor square = inner_products(columns, product, context);
  return small_eigen(square.leftCols(columns.cols), context);
}

// A table's need no squaring. Those that are 0 are left out.
std::pair<Array, RowMajor> axes_within(const InertiaOfTable& inertia, Input columns,
                                       const RowMajor& /*product*/, Context& context) {
  const RowMajor fit = inertia.products_with(columns, context);
  const PrincipalAxes axes = principal_axes(fit, fit.cols(), columns.cols, context);
  return {axes.lengths.square(), axes.left.leftCols(axes.left.size() > 0 ? columns.cols : 0)};
}

// All of them, with any whose eigenvalues are not positive.
Axes constrained_axes(auto& inertia, const RowMajor& basis, Index df, Context& context) {
  const Index n = inertia.size();
  const Input model = basis.bottomRows(df);
  const RowMajor columns = padded_transpose(model, n);
  RowMajor product(n, padded(df));
  ProjectedOperator(inertia, basis.topRows(basis.rows() - df)).multiply(product, columns, context);
  const auto [values, turn] = axes_within(inertia, columns.leftCols(df), product, context);
  if (values.size() == 0) return {};
  return {.values = values,
          .vectors = times(turn, model, context),
          .projections = times(turn, padded_transpose(product, df), context)};
}

void add_axis(ConstrainedResult& result, double value, const double* vector,
              const double* projection, double unit, double stretch) {
  const Index n = result.coordinates.rows();
  const Index k = result.real_axes++;
  const double length = std::sqrt(value) * std::sqrt(stretch * unit);
  auto fitted = column(result.fitted, k) = length * array(vector, n);
  auto placed = column(result.coordinates, k) = fitted;
  if (projection != nullptr) placed = length / value * array(projection, n);
  const double sign = orientation(placed.data(), n);
  placed *= sign;
  fitted *= sign;
  result.eigenvalues[k] = unit * value;
}

void add_term_scores(ConstrainedResult& result, const CodedDesign& design) {
  const Index n = design.objects;
  const Index axes = result.fitted.cols();
  for (const bool are_arrows : {true, false}) {
    TermScores& scores = are_arrows ? result.arrows : result.centroids;
    std::vector<double> found;
    for (Index t = 0; t < std::ssize(design.terms); ++t) {
      const CodedTerm& term = design.terms[t];
      for (Index cell = 0; (term.product.size() > 0) == are_arrows && cell < term.cells.count();
           ++cell) {
        scores.terms.push_back(t);
        scores.objects.push_back(term.cells.firsts[cell]);
        Array weights = term.column(cell).head(n);
        if (are_arrows) weights -= weights.mean();
        weights = are_arrows ? Array(weights.matrix().stableNormalized()) : weights / weights.sum();
        for (Index k = 0; k < axes; ++k) {
          const Array axis = column(result.fitted, k);
          found.push_back(
              (weights * (are_arrows ? Array(axis.matrix().stableNormalized()) : axis)).sum());
        }
      }
    }
    scores.coordinates = Matrix(std::ssize(scores.terms), axes);
    for (Index i = 0; i < std::ssize(found); ++i) scores.coordinates(i / axes, i % axes) = found[i];
  }
}

// Ezekiel's (1930) adjustment.
double adjusted(double r2, Index n, Index df) {
  return 1 - (1 - r2) * static_cast<double>(n - 1) / static_cast<double>(n - 1 - df);
}

// An eigenvalue is `stretch` times smaller than its axis's sum of squares.
ConstrainedResult analyse(auto& inertia, const CodedDesign& design, std::optional<Index> count,
                          double stretch, Context& context) {
  const Index n = design.objects;
  ConstrainedResult result;
  Basis basis(n);
  for (const CodedTerm& term : design.conditions) basis.add(term, context);
  const Index conditions_df = std::ssize(basis.columns());
  const double conditioned = explained_by(basis.columns(), inertia, context);
  for (const CodedTerm& term : design.terms)
    result.df += basis.add_or_refuse(term, design.earlier_terms(), context);
  result.residual_df = residual_df(n, conditions_df + result.df);
  const RowMajor rows = as_rows(basis, n);
  const Axes axes = constrained_axes(inertia, rows, result.df, context);
  result.constrained_axes = (axes.values > inertia.zero).count();
  if (!count && result.constrained_axes == 0)
    refuse("the design explains nothing: no constrained axis has a positive eigenvalue");

  const Index k = count.value_or(result.constrained_axes);
  result.coordinates = Matrix(n, k);
  std::fill_n(result.coordinates.data(), n * k, 0.0);
  result.fitted = result.coordinates;
  result.loadings = Matrix(0, k);
  result.eigenvalues.resize(k);
  for (Index i = 0; i < std::min(k, result.constrained_axes); ++i) {
    add_axis(result, axes.values[i], &axes.vectors(i, 0), &axes.projections(i, 0), inertia.unit,
             stretch);
  }
  const double constrained = axes.values.sum();
  const double left = inertia.total - conditioned - constrained;
  if (k > result.constrained_axes && std::abs(left) > inertia.zero) {
    ProjectedOperator residuals(inertia, rows);
    EigenSolution found =
        solve(residuals,
              {.count = k - result.constrained_axes, .noise = inertia.noise, .zero = inertia.zero},
              context);
    for (Index i = 0; i < found.vectors.cols() && found.values[i] > inertia.zero; ++i) {
      add_axis(result, found.values[i], &found.vectors(0, i), nullptr, inertia.unit, stretch);
    }
    result.solver = found.report;
  }

  result.total_inertia = inertia.unit * inertia.total;
  result.conditioned_inertia = inertia.unit * conditioned;
  result.constrained_inertia = inertia.unit * constrained;
  result.residual_inertia = inertia.unit * left;
  result.proportion_explained = shares(result.eigenvalues, result.total_inertia);
  result.cumulative_proportion = running_sum(result.proportion_explained);
  result.squared_norms = to_vector(stretch * inertia.unit * inertia.squared_norms(context));
  result.r2 = constrained / inertia.total;
  const double before = conditioned / inertia.total;
  result.adjusted_r2 = adjusted(before + result.r2, n, conditions_df + result.df) -
                       adjusted(before, n, conditions_df);
  add_term_scores(result, design);
  return result;
}

}  // namespace

ConstrainedResult dbrda(const DistanceView& view, const Design& design,
                        const ConstrainedOptions& options, Context& context) {
  if (options.scale) throw OptionError("scale", "is for a table");
  const CodedDesign coded(design, view.size());
  AxisLimits::of_objects(view.size()).check(options.n_components, default_tol);
  const FixedParts same_bits(context);
  StoredPairs pairs(view);
  InertiaOfDistances inertia(pairs, options.similarity, context);
  return analyse(inertia, coded, options.n_components, 1, context);
}

ConstrainedResult rda(const TableView& table, const Design& design,
                      const ConstrainedOptions& options, Context& context) {
  if (options.similarity != Similarity::none) throw OptionError("similarity", "is for distances");
  const Index n = table.rows();
  const CodedDesign coded(design, n);
  AxisLimits::of_objects(n).check(options.n_components, default_tol);
  const FixedParts same_bits(context);
  InertiaOfTable inertia(table, options.scale, context);
  ConstrainedResult result =
      analyse(inertia, coded, options.n_components, static_cast<double>(n - 1), context);
  const RowMajor products =
      inertia.products_with(columns_as_rows(result.fitted).transposed(), context);
  result.loadings = Matrix(table.cols(), result.fitted.cols());
  for (Index k = 0; k < products.rows(); ++k) {
    column(result.loadings, k) = products.row(k).head(table.cols()).transpose().stableNormalized();
  }
  return result;
}

Anova rda_anova(const TableView& table, bool scale, const Design& design, By by,
                const TestOptions& options, Context& context) {
  if (options.similarity != Similarity::none) throw OptionError("similarity", "is for distances");
  const CodedDesign coded(design, table.rows());
  const Shuffles shuffles(options.permutations, table.rows(), context);
  std::optional<FixedParts> same_bits(std::in_place, context);
  InertiaOfTable inertia(table, scale, context);
  same_bits.reset();
  return anova(inertia, coded, by, shuffles, context);
}

}  // namespace ordinate::detail
