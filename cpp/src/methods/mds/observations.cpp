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
  std::optional<Triangle> given;
  if (view) given.emplace(*view);
  PairValues weights(n);
  for (Index i = 0; i < n; ++i) {
    for (Index j = i + 1; j < n; ++j) {
      if (std::isnan(distances(i, j))) continue;
      const double weight = weights(i, j) = given ? given->at(i, j) : 1;
      if (!(weight >= 0 && weight < infinity)) {
        throw CellError(
            i, j, message("has a weight of ", weight, ": a weight is finite and not negative"));
      }
      if (given &&
          !(std::abs(given->at(j, i) - weight) <= input_tolerance(given->type()) * weight)) {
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
  paths.sum_over_rows(0, context, [&](double* /*sums*/, Index i) {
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
  for (Index done = 0; done < n && paths.cells().maxCoeff() == infinity; done += batch) {
    for (Index k = done; k < std::min(done + batch, n); ++k)
      shorten_through(k * stride % n, paths, weights, context);
  }
}

std::vector<double> condensed(PairValues& values) {
  const Index n = values.size();
  std::vector<double> result;
  result.reserve(count_pairs(n));
  for (Index i = 0; i + 1 < n; ++i) {
    const double* first = &values(i, i + 1);
    result.insert(result.end(), first, first + n - i - 1);
  }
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
  weights.cells() /= power_of_two_above(weights.cells().maxCoeff());
  distances.cells() = (weights.cells() > 0).select(distances.cells(), 0.0);
  const double largest = distances.cells().maxCoeff();
  if (largest == 0) refuse("all distances that have a weight are zero");
  distances.cells() /= power_of_two_above(largest);
  return {.distances = std::move(distances),
          .weights = std::move(weights),
          .unit_exponent =
              std::ilogb(power_of_two_above(largest)) + std::ilogb(matrix.in_input_units(1))};
}

std::vector<std::vector<double>> Observations::completions(Context& context) const {
  const Index n = distances.size();
  PairValues filled = distances;
  for (Index i = 0; i < n; ++i) {
    for (Index j = i + 1; j < n; ++j) {
      if (weights(i, j) == 0) filled(i, j) = infinity;
    }
    context.checkpoint();
  }
  std::vector<std::vector<double>> result(1);
  result[0] = condensed(filled);
  context.checkpoint();
  const Index observed = (weights.cells() > 0).count();
  if (observed == std::ssize(result[0])) return result;
  std::ranges::replace(result[0], infinity,
                       distances.cells().sum() / static_cast<double>(observed));
  fill_with_paths(filled, weights, context);
  result.push_back(condensed(filled));
  return result;
}

}  // namespace ordinate::detail
