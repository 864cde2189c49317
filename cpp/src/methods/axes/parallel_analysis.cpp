// A centred table of independent normal values has the same cross products as its triangular
// factor, whose entries can be drawn directly (Bartlett 1933). So a draw costs the same whatever n
// is.

#include "methods/axes/parallel_analysis.hpp"

#include "kernels/cross_products.hpp"
#include "kernels/random.hpp"
#include "methods/axes/scree.hpp"
#include "solver/dense/dense_eigen.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// The eigenvalues of one random table whose columns have these variances.
Array simulate(const std::vector<double>& variances, Index rows, Index rank, Random stream,
               Context& context) {
  const std::uint64_t base = stream();
  const auto draw_columns = [&](Index /*part*/, const Output& to, Index first) {
    for (Index i = 0; i < to.rows; ++i) {
      const Index col = first + i;
      Random random(Random(base + col)());
      auto factor = array(&to(i, 0), rank);
      factor.setZero();
      for (Index k = 0; k < std::min(col, rank); ++k) factor[k] = random.normal();
      if (col < rank)
        factor[col] = std::sqrt(random.chi_squared(static_cast<double>(rows - 1 - col)));
      factor *= std::sqrt(variances[col] / factor.square().sum());
    }
    return Prefetcher();
  };
  PackedSymmetric matrix(rank);
  matrix.write_upper(
      0, 0, cross_products(std::ssize(variances), rank, draw_columns, false, context).values);
  return DenseEigen(std::move(matrix), DenseEigen::best_stages(rank, 0, context), false, context)
      .values()
      .max(0.0);
}

// Interpolates between order statistics, as R and NumPy do by default.
double quantile_of(Array values, double quantile) {
  std::ranges::sort(std::span(values.data(), values.size()));
  const double position = quantile * static_cast<double>(values.size() - 1);
  const auto below = static_cast<Index>(position);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   position - static_cast<double>(below));
}

}  // namespace

HornResult parallel_analysis(const Scree& scree, const HornOptions& options, Context& context) {
  check_rule(AxisRule{.rule = Rule::horn}, false, !scree.column_inertias.empty());
  require_rows(scree, "Horn's");
  const Index draws = options.n_simulations;
  require_positive("n_simulations", draws);
  if (options.quantile && !(*options.quantile >= 0 && *options.quantile <= 1)) {
    refuse("quantile must be from 0 to 1, got ", *options.quantile);
  }
  const Array observed = counted_eigenvalues(scree);
  const Index rank = observed.size();
  const double unit = power_of_two_above(observed[0]);
  std::vector<double> variances;
  for (const double inertia : scree.column_inertias) {
    if (inertia > 0) variances.push_back(inertia / unit);
  }

  require_memory(sizeof(double) * static_cast<double>(draws * rank), "the simulation",
                 "lower n_simulations");
  RowMajor simulated(draws, rank);
  const std::uint64_t base = Random(options.seed)();
  const double cost = 200 * static_cast<double>(rank * std::ssize(variances));
  Stage stage(context, "simulating", static_cast<double>(draws));
  context.for_pieces(draws, 1, cost, [&](Index draw, Index /*count*/) {
    simulated.row(draw) =
        unit * simulate(variances, scree.rows, rank, Random(base + draw), context);
    stage.advance(1);
  });
  stage.finish();

  HornResult result;
  for (Index k = 0; k < rank; ++k) {
    const Array values = simulated.col(k);
    result.thresholds.push_back(options.quantile ? quantile_of(values, *options.quantile)
                                                 : values.mean());
    const bool beats = observed[k] > 0 && observed[k] >= (1 - rule_slack) * result.thresholds[k];
    if (beats && result.n_components == k) ++result.n_components;
  }
  return result;
}

}  // namespace ordinate::detail
