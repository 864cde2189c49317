// Which variables and categories go with each axis.

#include <utility>

#include "kernels/elements.hpp"
#include "methods/interpretation/supplementary.hpp"
#include "methods/interpretation/tails.hpp"
#include "ordinate/axes.hpp"
#include "system/message.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {
namespace {

// Among the rows that these groups, if any, do not leave out.
double weighted_rows(Index n, std::span<const double> weights, std::span<const Index> groups) {
  double count = 0;
  for (Index i = 0; i < n; ++i) {
    if ((weights.empty() || weights[i] > 0) && (groups.empty() || groups[i] >= 0)) ++count;
  }
  return count;
}

double test_correlation(double r, double rows) {
  return chance_of_leaving((1 - r) * (1 + r), 1, rows - 2);
}

void add_quantities(AxisDescription& found, Index n, const DescribeOptions& options,
                    Context& context) {
  const Index p = options.correlations.rows;
  const Index k = options.correlations.cols;
  const RowReader correlations(options.correlations);
  const double rows = weighted_rows(n, options.weights, {});
  found.quantities.resize(p * k);
  context.for_pieces(p, 64, 5000 * static_cast<double>(k), [&](Index first, Index count) {
    for (Index j = first; j < first + count; ++j) {
      for (Index axis = 0; axis < k; ++axis) {
        const double r = correlations(j, axis);
        found.quantities[axis * p + j] = {
            .axis = axis,
            .variable = j,
            .value = r,
            .p_value = test_correlation(r, options.counts.empty() ? rows : options.counts[j])};
      }
    }
  });
}

void add_factor(AxisDescription& found, const MatrixView& coordinates, Index factor,
                const DescribeOptions& options, Context& context) {
  const Span<const Index> groups = options.factors[factor];
  Categories placed = project_categories(coordinates, groups, options.weights, context);
  const auto shares = array(placed.weights);
  const auto used = static_cast<double>((shares > 0).count());
  const double rows = weighted_rows(coordinates.rows, options.weights, groups);
  for (Index axis = 0; axis < coordinates.cols && used > 1; ++axis) {
    const double deviation = placed.deviations[axis];
    if (std::isnan(deviation)) continue;
    const double eta2 = placed.eta2[axis];
    found.factors.push_back({.axis = axis,
                             .variable = factor,
                             .value = eta2,
                             .p_value = chance_of_leaving(1 - eta2, used - 1, rows - used)});
    const auto centroids = column(placed.coordinates, axis);
    const double mean = (shares * centroids).sum();
    const double plain_mean = centroids.sum() / used;
    for (Index group = 0; group < shares.size(); ++group) {
      if (shares[group] == 0) continue;
      const double r =
          (centroids[group] - mean) / deviation * std::sqrt(shares[group] / (1 - shares[group]));
      found.categories.push_back({.axis = axis,
                                  .variable = factor,
                                  .group = group,
                                  .value = centroids[group] - plain_mean,
                                  .p_value = test_correlation(r, rows)});
    }
  }
}

// P-values that underflow are tied, so each key ends with the size of the effect.
void keep_sorted(std::vector<AxisLink>& links, double alpha,
                 std::pair<double, double> (*key)(const AxisLink&)) {
  std::erase_if(links, [alpha](const AxisLink& link) { return !(link.p_value <= alpha); });
  std::ranges::stable_sort(links, {},
                           [key](const AxisLink& link) { return std::pair(link.axis, key(link)); });
}

}  // namespace

AxisDescription describe_axes(const MatrixView& coordinates, const DescribeOptions& options,
                              Context& context) {
  if (!(options.alpha > 0 && options.alpha <= 1)) {
    throw OptionError("alpha", message("must be above 0 and at most 1, got ", options.alpha));
  }
  const Index p = options.correlations.rows;
  if ((p > 0 && options.correlations.cols != coordinates.cols) ||
      !(options.counts.empty() || std::ssize(options.counts) == p)) {
    refuse("each quantity needs a count, and a correlation with each axis");
  }
  check_weights(options.weights, "weights", coordinates.rows);
  AxisDescription found;
  add_quantities(found, coordinates.rows, options, context);
  for (Index factor = 0; factor < std::ssize(options.factors); ++factor) {
    add_factor(found, coordinates, factor, options, context);
  }
  keep_sorted(found.quantities, options.alpha,
              [](const AxisLink& link) { return std::pair(0.0, -link.value); });
  keep_sorted(found.factors, options.alpha,
              [](const AxisLink& link) { return std::pair(link.p_value, -link.value); });
  keep_sorted(found.categories, options.alpha, [](const AxisLink& link) {
    return std::pair(-std::copysign(1.0, link.value) / link.p_value, -link.value);
  });
  return found;
}

}  // namespace ordinate::detail
