#include "methods/axes/rules.hpp"

#include <numbers>
#include <tuple>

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

// The Laplace approximation to the evidence for each number of axes: Minka (2000), equation 30.
// Each of its sums over pairs of eigenvalues grows from that for one axis fewer.
Index likeliest(const Scree& scree) {
  const Index p = std::ssize(scree.column_inertias);
  require_rows(scree, "Minka's");
  if (scree.rows < p)
    refuse("Minka's rule needs at least as many rows as columns, got ", scree.rows, " x ", p);
  const Array values = array(scree.spectrum) / scree.spectrum[0];
  // Where nothing is left over, the evidence has no bound.
  if (const Index rank = (values > 0).count(); rank < p) return rank;
  const auto n = static_cast<double>(scree.rows);
  const auto log_sum = [](const auto& gaps, const auto& sizes) {
    return gaps.max(epsilon * sizes).log().sum();
  };
  double of_kept = 0;
  double most = -infinity;
  Index best = 1;
  for (Index k = 1; k < p; ++k) {
    const double last = values[k - 1];
    const auto left = static_cast<double>(p - k);
    const double noise = values.tail(p - k).mean();
    of_kept += std::lgamma((left + 1) / 2) - (left + 1) / 2 * std::log(std::numbers::pi) -
               std::numbers::ln2;
    of_kept += (left + 1) / 2 * std::log(2 * std::numbers::pi / n) - n / 2 * std::log(last);
    of_kept -= (log_sum(last - values.tail(p - k), last) +
                log_sum(1 / last - values.head(k - 1).inverse(), 1 / last)) /
               2;
    const double evidence =
        of_kept -
        left / 2 * (n * std::log(noise) + log_sum(1 / noise - values.head(k).inverse(), 1 / noise));
    if (evidence > most) std::tie(most, best) = std::pair(evidence, k);
  }
  return best;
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
    case Rule::mle: return likeliest(scree);
    case Rule::horn: return parallel_analysis(scree, {}, context).n_components;
  }
  refuse("unknown rule");
}

std::vector<RuleCount> compare_rules(const Scree& scree, double threshold, Context& context) {
  constexpr Index most_for_horn = 500;
  using enum Rule;
  std::vector<Rule> rules{variance, kaiser, jolliffe, cattell, broken_stick};
  if (const Index p = std::ssize(scree.column_inertias); p > 0 && scree.rows > 0) {
    if (std::ssize(scree.spectrum) <= most_for_horn) rules.push_back(horn);
    if (scree.rows >= p && p > 1) rules.push_back(mle);
  }
  std::vector<RuleCount> counts;
  counts.reserve(rules.size());
  for (const Rule rule : rules) {
    const Index kept = choose_components(scree, {.rule = rule, .threshold = threshold}, context);
    counts.push_back({.rule = rule, .n_components = kept});
  }
  return counts;
}

}  // namespace ordinate::detail
