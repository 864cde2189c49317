#include "methods/testing/permanova.hpp"

#include "methods/testing/anova.hpp"
#include "pairs/selection.hpp"
#include "pairs/stored_pairs.hpp"

namespace ordinate::detail {
namespace {

Anova test(PairSource& pairs, Similarity similarity, const CodedDesign& design, By by,
           const Shuffles& shuffles, Context& context) {
  std::optional<FixedParts> same_bits(std::in_place, context);
  InertiaOfDistances inertia(pairs, similarity, context);
  same_bits.reset();
  return anova(inertia, design, by, shuffles, context);
}

std::vector<double> holm(const std::vector<double>& p_values) {
  std::vector<Index> order;
  for (Index i = 0; i < std::ssize(p_values); ++i) {
    if (!std::isnan(p_values[i])) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](Index i) { return p_values[i]; });
  std::vector<double> adjusted = p_values;
  double highest = 0;
  auto left = static_cast<double>(order.size());
  for (const Index i : order)
    adjusted[i] = highest = std::clamp(left-- * p_values[i], highest, 1.0);
  return adjusted;
}

// The test of two groups, unless they have no variation to compare.
std::optional<Anova> test_pair(const DistanceMatrix& distances, const Grouping& groups, Index first,
                               Index second, const Shuffles& shuffles, Context& context) {
  std::vector<Index> objects;
  std::vector<Index> own_groups;
  std::vector<Index> places(distances.size(), -1);
  for (Index i = 0; i < distances.size(); ++i) {
    if (groups.of_objects[i] != first && groups.of_objects[i] != second) continue;
    places[i] = std::ssize(objects);
    objects.push_back(i);
    own_groups.push_back(groups.of_objects[i] == first ? 0 : 1);
  }
  const Index n = std::ssize(objects);
  if (n < 3) return std::nullopt;
  require_memory(sizeof(double) * static_cast<double>(count_pairs(n)),
                 "the distances of two groups", "use permanova");
  Matrix copy(count_pairs(n), 1);
  const StoredPairs& all = *distances.pairs().stored();
  copy_pairs(
      copy.data(), n, places, all.triangle(),
      [&](Tile& tile) { all.read(tile, Power::distances, distances.reading()); }, context);
  if (std::ranges::all_of(copy.values(), [](double distance) { return distance == 0; }))
    return std::nullopt;
  StoredPairs pairs(DistanceView::condensed(copy));
  return test(pairs, Similarity::none, CodedDesign({.predictors = {{.groups = own_groups}}}, n),
              By::terms, shuffles.among(objects), context);
}

}  // namespace

Anova permanova(PairSource& pairs, const Design& design, By by, const TestOptions& options,
                Context& context) {
  const CodedDesign coded(design, pairs.size);
  return test(pairs, options.similarity, coded, by,
              Shuffles(options.permutations, pairs.size, context), context);
}

Anova permanova(const DistanceView& view, const Design& design, By by, const TestOptions& options,
                Context& context) {
  StoredPairs pairs(view);
  return permanova(pairs, design, by, options, context);
}

PairwisePermanova pairwise_permanova(const DistanceView& view, const Predictor& predictor,
                                     const TestOptions& options, Context& context) {
  const Grouping groups = groups_to_compare(predictor, view.size());
  const Shuffles shuffles(options.permutations, view.size(), context);
  StoredPairs pairs(view);
  const DistanceMatrix distances(pairs, options.similarity, Correction::none, context);
  PairwisePermanova result;
  Stage stage(context, "permuting", static_cast<double>(count_pairs(groups.count())));
  for (Index first = 0; first < groups.count(); ++first) {
    for (Index second = first + 1; second < groups.count(); ++second) {
      const std::optional<Anova> found =
          test_pair(distances, groups, first, second, shuffles, context);
      result.first.push_back(predictor.groups[groups.firsts[first]]);
      result.second.push_back(predictor.groups[groups.firsts[second]]);
      result.n_objects.push_back(groups.sizes[first] + groups.sizes[second]);
      result.sum_of_squares.push_back(found ? distances.in_input_units(2) * found->sum_of_squares[0]
                                            : not_a_number);
      result.r2.push_back(found ? found->r2[0] : not_a_number);
      result.f.push_back(found ? found->f[0] : not_a_number);
      result.p_value.push_back(found ? found->p_value[0] : not_a_number);
      stage.advance(1);
    }
  }
  stage.finish();
  result.p_adjusted = holm(result.p_value);
  result.n_permutations = shuffles.count();
  return result;
}

}  // namespace ordinate::detail
