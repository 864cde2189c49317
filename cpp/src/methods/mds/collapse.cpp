#include "methods/mds/collapse.hpp"

#include "methods/mds/linked_groups.hpp"

namespace ordinate::detail {
namespace {

// A group has collapsed if it takes up this much less of the map than of the input.
constexpr double shrinkage = 0.01;

// Whether the chosen groups of three or more hold a quarter of the objects. Fewer can meet by
// chance.
bool hold_many(const std::vector<Index>& groups, const auto& is_chosen) {
  std::vector<Index> sizes(groups.size());
  for (const Index group : groups) ++sizes[group];
  const auto counts = [&](Index group) { return sizes[group] >= 3 && is_chosen(group); };
  return 4 * std::ranges::count_if(groups, counts) >= std::ssize(groups);
}

}  // namespace

std::vector<Index> collapsed_groups(const Input& map, FunctionRef<Observations()> read,
                                    Context& context) {
  const Index n = map.cols;
  double extent = 0;
  for (Index k = 0; k < map.rows; ++k) {
    extent = std::max(extent, array(&map(k, 0), n).maxCoeff() - array(&map(k, 0), n).minCoeff());
  }
  const auto square = [&](Index i, Index j) {
    double sum = 0;
    for (Index k = 0; k < map.rows; ++k) sum += (map(k, i) - map(k, j)) * (map(k, i) - map(k, j));
    return sum;
  };
  // Far closer than neighbours would be, even along one axis.
  const double touching = std::pow(0.05 * extent / static_cast<double>(n), 2);
  std::vector<Index> groups =
      linked_groups(n, [&](Index i, Index j) { return square(i, j) < touching; }, context);
  if (!hold_many(groups, [](Index /*group*/) { return true; })) return {};

  const Observations observed = read();
  Array in_map = Array::Zero(n);
  Array in_input = Array::Zero(n);
  for (Index i = 0; i < n; ++i) {
    for (Index j = i + 1; j < n; ++j) {
      if (groups[i] != groups[j]) continue;
      in_map[groups[i]] += observed.weights(i, j) * square(i, j);
      in_input[groups[i]] += observed.weights(i, j) * std::pow(observed.distances(i, j), 2);
    }
    context.checkpoint();
  }
  const double level = std::pow(shrinkage * extent / observed.distances.cells().maxCoeff(), 2);
  if (!hold_many(groups, [&](Index group) { return in_map[group] < level * in_input[group]; })) {
    groups.clear();
  }
  return groups;
}

}  // namespace ordinate::detail
