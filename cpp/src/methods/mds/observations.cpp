#include "methods/mds/observations.hpp"

#include <numeric>
#include <utility>

#include "methods/mds/linked_groups.hpp"
#include "ordinate/errors.hpp"
#include "pairs/distance_matrix.hpp"
#include "pairs/stored_pairs.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

PairValues read_weights(const std::optional<DistanceView>& view, const PairValues& distances,
                        Context& context) {
  const Index n = distances.size();
  PairValues weights(n, context);
  if (!view) {
    weights.for_rows(context, [&](Index i) {
      for (Index j = i + 1; j < n; ++j) weights(i, j) = std::isnan(distances(i, j)) ? 0 : 1;
    });
    return weights;
  }
  const Triangle given(*view);
  for (Index i = 0; i < n; ++i) {
    for (Index j = i + 1; j < n; ++j) {
      if (std::isnan(distances(i, j))) continue;
      const double weight = weights(i, j) = given.at(i, j);
      if (!(weight >= 0 && weight < infinity)) {
        throw CellError(
            i, j, message("has a weight of ", weight, ": a weight is finite and not negative"));
      }
      if (!(std::abs(given.at(j, i) - weight) <= input_tolerance(given.type()) * weight)) {
        throw CellError(i, j, "has another weight than its mirror image");
      }
    }
    context.checkpoint();
  }
  return weights;
}

void check_connected(const PairValues& weights, Context& context) {
  std::vector<Index> groups =
      linked_groups(weights.size(), [&](Index i, Index j) { return weights(i, j) > 0; }, context);
  if (std::ranges::max(groups) > 0) throw DisconnectedError(std::move(groups));
}

// One step of Floyd's algorithm, on the missing pairs alone.
void shorten_through(Index pivot, PairValues& paths, const PairValues& weights, Context& context) {
  Array legs = Array::Zero(padded(paths.size()));
  for (Index j = 0; j < paths.size(); ++j) {
    if (j != pivot) legs[j] = paths(std::min(pivot, j), std::max(pivot, j));
  }
  paths.for_rows(context, [&](Index i) {
    const double* onward = &legs[PairValues::first_col(i)];
    for (Index j = 0; j < paths.length(i); j += lanes) {
      const Packet known = load(paths.row(i) + j);
      const Packet shorter = minimum(known, legs[i] + load(onward + j));
      store(paths.row(i) + j, load(weights.row(i) + j) > 0 ? known : shorter);
    }
  });
}

// A start needs no shortest paths. Pivots from all over are taken until every pair has some path.
void fill_with_paths(PairValues& paths, const PairValues& weights, Context& context) {
  constexpr Index batch = 100;
  const Index n = paths.size();
  Index stride = 1 + n * 5 / 13;
  while (std::gcd(stride, n) != 1) ++stride;
  for (Index done = 0; done < n && paths.largest(context) == infinity; done += batch) {
    for (Index k = done; k < std::min(done + batch, n); ++k)
      shorten_through(k * stride % n, paths, weights, context);
  }
}

// With `gap` in place of infinity.
Matrix condensed(const PairValues& values, double gap, Context& context) {
  const Index n = values.size();
  Matrix result(count_pairs(n), 1);
  values.for_rows(context, [&](Index i) {
    const auto row = values.cells(i).segment(i + 1 - PairValues::first_col(i), n - i - 1);
    array(&result(condensed_index(n, i, i + 1), 0), row.size()) = (row < infinity).select(row, gap);
  });
  return result;
}

}  // namespace

Observations Observations::read(const DistanceView& view, const MdsOptions& options,
                                Context& context) {
  StoredPairs pairs(view);
  const DistanceMatrix matrix(pairs, options.similarity, Correction::none, context, Gaps::allowed);
  PairValues distances(
      pairs.triangle(), [&](Tile& tile) { pairs.read(tile, Power::distances, matrix.reading()); },
      context);
  PairValues weights = read_weights(options.weights, distances, context);
  check_connected(weights, context);
  const double unit_weight = power_of_two_above(weights.largest(context));
  weights.for_rows(context, [&](Index i) {
    weights.cells(i) /= unit_weight;
    distances.cells(i) = (weights.cells(i) > 0).select(distances.cells(i), 0.0);
  });
  const double largest = distances.largest(context);
  if (largest == 0) refuse("all distances that have a weight are zero");
  distances.for_rows(context, [&](Index i) { distances.cells(i) /= power_of_two_above(largest); });
  return {.distances = std::move(distances),
          .weights = std::move(weights),
          .unit_exponent =
              std::ilogb(power_of_two_above(largest)) + std::ilogb(matrix.in_input_units(1))};
}

std::vector<Matrix> Observations::completions(Context& context) const {
  const Index n = distances.size();
  const RowMajor sums = distances.sum_over_rows(2, context, [&](double* totals, Index i) {
    totals[0] += static_cast<double>((weights.cells(i) > 0).count());
    totals[1] += distances.cells(i).sum();
  });
  std::vector<Matrix> result;
  if (sums(0, 0) == static_cast<double>(count_pairs(n))) {
    result.push_back(condensed(distances, 0, context));
    return result;
  }
  PairValues filled(n, context);
  filled.for_rows(context, [&](Index i) {
    for (Index j = i + 1; j < n; ++j) filled(i, j) = weights(i, j) > 0 ? distances(i, j) : infinity;
  });
  result.push_back(condensed(filled, sums(0, 1) / sums(0, 0), context));
  fill_with_paths(filled, weights, context);
  result.push_back(condensed(filled, 0, context));
  return result;
}

}  // namespace ordinate::detail
