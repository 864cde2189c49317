// A squared distance to a centre is that on the axes of positive eigenvalues, less that on the
// others.

#include <atomic>

#include "methods/testing/design.hpp"
#include "methods/testing/shuffles.hpp"
#include "methods/testing/spatial_median.hpp"
#include "ordinate/permutation_tests.hpp"
#include "pairs/gower_operator.hpp"
#include "pairs/stored_pairs.hpp"
#include "solver/dense/dense_eigen.hpp"
#include "solver/eigensolver.hpp"
#include "system/message.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {
namespace {

// It is the object's mean square to the members, less half of theirs to each other.
Array squares_to_centroids(const DistanceMatrix& distances, const Grouping& groups,
                           Context& context) {
  constexpr Index width = 64;
  const Index n = distances.size();
  Array squares(n);
  for (Index first = 0; first < groups.count(); first += width) {
    RowMajor members = RowMajor::Zero(padded(n), std::min(width, padded(groups.count() - first)));
    const auto for_members = [&](const auto& visit) {
      for (Index i = 0; i < n; ++i) {
        const Index group = groups.of_objects[i];
        if (group >= first && group < first + width) visit(i, group - first);
      }
    };
    for_members([&](Index i, Index k) {
      members(i, k) = 1 / static_cast<double>(groups.sizes[first + k]);
    });
    const RowMajor& means =
        distances.pairs().multiply(Power::squares, distances.reading(), members, context);
    for_members([&](Index i, Index k) { squares[i] = means(i, k); });
  }
  const Array within = groups.means(squares.data());
  for (Index i = 0; i < n; ++i) squares[i] -= within[groups.of_objects[i]] / 2;
  return squares;
}

// As in vegan, each of the two spaces has its own median.
Array squares_to_medians(const DistanceMatrix& distances, const Grouping& groups,
                         Context& context) {
  const Index n = distances.size();
  GowerOperator op(distances);
  EigenRequest request = op.request(Solver::dense);
  request.count = n - 1;
  request.spare_rows = 1;
  EigenSolution found = solve(op, request, context);
  const Index positive = (found.values > request.zero).count();
  const Index negative = (found.values < -request.zero).count();
  const Array lengths = found.values.abs().sqrt();
  context.for_pieces(n - 1, 16, 10 * static_cast<double>(n), [&](Index first, Index count) {
    for (Index k = first; k < first + count; ++k) op.expand(&found.vectors(0, k));
  });

  std::vector<std::vector<Index>> members(groups.count());
  for (Index i = 0; i < n; ++i) members[groups.of_objects[i]].push_back(i);
  RowMajor squares = RowMajor::Zero(2, n);
  context.for_pieces(2 * groups.count(), 1,
                     100 * static_cast<double>(n * n) / static_cast<double>(groups.count()),
                     [&](Index task, Index /*one*/) {
                       const Index side = task / groups.count();
                       const std::vector<Index>& own = members[task % groups.count()];
                       const Index axes = side == 0 ? positive : negative;
                       const Index first = side == 0 ? 0 : n - 1 - negative;
                       if (axes == 0) return;
                       RowMajor points = RowMajor::Zero(std::ssize(own), padded(axes));
                       for (Index left = 0; left < axes; left += pad_width) {
                         for (Index i = 0; i < points.rows(); ++i) {
                           for (Index k = left; k < std::min(axes, left + pad_width); ++k) {
                             points(i, k) = lengths[first + k] * found.vectors(own[i], first + k);
                           }
                         }
                       }
                       const Array own_squares = squares_to_median(points, axes, context);
                       for (Index i = 0; i < points.rows(); ++i)
                         squares(side, own[i]) = own_squares[i];
                     });
  return (squares.row(0) - squares.row(1)).transpose();
}

// The residuals are permuted.
Anova one_way_anova(const Array& values, const Grouping& groups, double rounding,
                    const Shuffles& shuffles, Context& context) {
  const Index n = values.size();
  const Index df = groups.count() - 1;
  const Array sizes =
      Eigen::Map<const Eigen::ArrayX<Index>>(groups.sizes.data(), groups.count()).cast<double>();
  const Array means = groups.means(values.data());
  Array residuals = values;
  for (Index i = 0; i < n; ++i) residuals[i] -= means[groups.of_objects[i]];
  const double between = (sizes * (means - values.mean()).square()).sum();
  const double within = residuals.square().sum();
  if (residuals.abs().maxCoeff() <= rounding) {
    refuse(
        "in every group all objects are equally far from its centre, as in groups of two, so their "
        "spreads cannot be tested");
  }
  const auto f_of = [&](double explained, double left) {
    return explained / static_cast<double>(df) / (left / static_cast<double>(n - 1 - df));
  };
  const double f = f_of(between, within);
  std::atomic<Index> reached{0};
  shuffles.for_each(10 * static_cast<double>(n), context, [&](const Shuffles::Order& order) {
    Array sums = Array::Zero(groups.count());
    for (Index i = 0; i < n; ++i) sums[groups.of_objects[i]] += residuals[order[i]];
    const double explained = (sums.square() / sizes).sum();
    if (f_of(explained, std::max(0.0, within - explained)) >= f - tie) ++reached;
  });
  return {.terms = {},
          .df = {df},
          .sum_of_squares = {between},
          .r2 = {between / (between + within)},
          .f = {f},
          .p_value = {shuffles.p_value(reached)},
          .residual_df = n - 1 - df,
          .residual_sum_of_squares = within,
          .total_df = n - 1,
          .total_sum_of_squares = between + within,
          .n_permutations = shuffles.count()};
}

}  // namespace

Permdisp permdisp(const DistanceView& view, const Predictor& predictor, Center center,
                  const TestOptions& options, Context& context) {
  const Index n = view.size();
  const Grouping groups = groups_to_compare(predictor, n);
  const Shuffles shuffles(options.permutations, n, context);
  const FixedParts same_bits(context);
  if (center == Center::median) {
    require_memory(DenseEigen::bytes(n, n, context), "finding the spatial medians",
                   "take the centroids as the centres");
  }
  StoredPairs pairs(view);
  const DistanceMatrix distances(pairs, options.similarity, Correction::none, context);
  const Array squares = center == Center::median ? squares_to_medians(distances, groups, context)
                                                 : squares_to_centroids(distances, groups, context);
  const double zero = distances.zero() / static_cast<double>(n);
  const Array spreads = (squares > zero).select(squares, 0.0).sqrt();

  Permdisp result;
  result.negative_squares = (squares < -zero).count();
  result.anova =
      one_way_anova(spreads, groups, 1e-9 * std::sqrt(distances.mean_square()), shuffles, context);
  result.anova.terms = {predictor.name};
  for (double* sum : {result.anova.sum_of_squares.data(), &result.anova.residual_sum_of_squares,
                      &result.anova.total_sum_of_squares}) {
    *sum *= distances.in_input_units(2);
  }
  result.distances = to_vector(distances.in_input_units(1) * spreads);
  result.group_distances.assign(count_groups(predictor.groups, n), not_a_number);
  const Array means = groups.means(result.distances.data());
  for (Index group = 0; group < groups.count(); ++group)
    result.group_distances[predictor.groups[groups.firsts[group]]] = means[group];
  return result;
}

}  // namespace ordinate::detail
