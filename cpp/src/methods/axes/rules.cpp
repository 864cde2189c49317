#include "methods/axes/rules.hpp"

#include "methods/axes/parallel_analysis.hpp"
#include "methods/axes/scree.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// The foot of the scree is the point furthest below the chord from its first point to its last.
Index before_the_foot(const Array& values) {
  const Index q = values.size();
  if (q < 3) return 1;
  const Array depths = Array::LinSpaced(q, values[0], values[q - 1]) - values;
  const double deepest = depths.maxCoeff() - rule_slack * values[0];
  Index foot = 0;
  while (depths[foot] < deepest) ++foot;
  return std::max<Index>(1, foot);
}

Index beating_the_stick(const Array& values) {
  const Index q = values.size();
  Array pieces(q);
  double sum = 0;
  for (Index k = q; k >= 1; --k) pieces[k - 1] = sum += 1 / static_cast<double>(k);
  const Array needed = (1 + rule_slack) * values.mean() * pieces;
  Index kept = 0;
  while (kept < q && values[kept] > needed[kept]) ++kept;
  return kept;
}

Index reaching(const Array& values, double share) {
  const double needed = (1 - rule_slack) * share * values.sum();
  Index kept = 0;
  for (double sum = 0; kept < values.size() && sum < needed; ++kept) sum += values[kept];
  return kept;
}

}  // namespace

Index choose_components(const Scree& scree, AxisRule rule, Context& context) {
  check_rule(rule, false, !scree.column_inertias.empty());
  const Array values = counted_eigenvalues(scree);
  const double mean = (1 - rule_slack) * values.mean();
  switch (rule.rule) {
    case Rule::variance: return reaching(values, rule.threshold);
    case Rule::kaiser: return (values >= mean).count();
    case Rule::jolliffe: return (values >= 0.7 * mean).count();
    case Rule::cattell: return before_the_foot(values);
    case Rule::broken_stick: return beating_the_stick(values);
    case Rule::horn: return parallel_analysis(scree, {}, context).n_components;
  }
  refuse("unknown rule");
}

}  // namespace ordinate::detail
