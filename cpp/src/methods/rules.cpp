#include "methods/axes.hpp"
#include "methods/methods.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// The foot of the scree is the point furthest below the chord from its first point to its last.
Index before_the_foot(const Vector& values) {
  const Index q = values.size();
  if (q < 3) return 1;
  const Vector depths = Vector::LinSpaced(q, values[0], values[q - 1]) - values;
  const double deepest = depths.maxCoeff() - rule_slack * values[0];
  Index foot = 0;
  while (depths[foot] < deepest) ++foot;
  return std::max<Index>(1, foot);
}

Index beating_the_stick(const Vector& values) {
  const Index q = values.size();
  Vector pieces(q);
  double sum = 0;
  for (Index k = q; k >= 1; --k) pieces[k - 1] = sum += 1 / static_cast<double>(k);
  const Vector needed = (1 + rule_slack) * values.mean() * pieces;
  Index kept = 0;
  while (kept < q && values[kept] > needed[kept]) ++kept;
  return kept;
}

Index reaching(const Vector& values, double share) {
  const double needed = (1 - rule_slack) * share * values.sum();
  Index kept = 0;
  for (double sum = 0; kept < values.size() && sum < needed; ++kept) sum += values[kept];
  return kept;
}

// Rounding the distances scatters the zero eigenvalues to both sides. Where the negative ones are
// that small, positive ones of their order are rounding too. A correction that hides them has moved
// no eigenvalue by more than it added to their sum.
double rounding_level(const Scree& scree) {
  constexpr double small = 1e-4;
  constexpr double same_order = 10;
  const auto spectrum = array(scree.spectrum);
  const double negative = std::max(-spectrum.minCoeff(), scree.added_inertia);
  return negative < small * spectrum[0] ? same_order * negative : 0;
}

}  // namespace

void check_rule(const std::optional<AxisRule>& rule, bool has_count, bool is_pca) {
  if (!rule) return;
  if (has_count) refuse("give either n_components or a rule, not both");
  if (rule->rule == Rule::horn && !is_pca) refuse("Horn's rule is for PCA only");
  if (!(rule->threshold > 0 && rule->threshold <= 1)) {
    refuse("the share of variance to keep must be above 0 and at most 1, got ", rule->threshold);
  }
}

Vector counted_eigenvalues(const Scree& scree) {
  const auto spectrum = array(scree.spectrum);
  if (scree.spectrum.empty()) refuse("the rules need the whole spectrum");
  const Index q = scree.column_inertias.empty()
                      ? (spectrum > rounding_level(scree)).count()
                      : std::min(scree.rows - 1, (array(scree.column_inertias) > 0).count());
  if (q < 1 || q > spectrum.size()) refuse("the rules need the whole spectrum");
  return spectrum.head(q);
}

Index choose_components(const Scree& scree, AxisRule rule, Context& context) {
  check_rule(rule, false, !scree.column_inertias.empty());
  const Vector values = counted_eigenvalues(scree);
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
