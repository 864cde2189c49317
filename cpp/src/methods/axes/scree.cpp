#include "methods/axes/scree.hpp"

#include "system/message.hpp"

namespace ordinate::detail {
namespace {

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
  if (rule->rule == Rule::mle && !is_pca) refuse("Minka's rule is for PCA only");
  if (!(rule->threshold > 0 && rule->threshold <= 1)) {
    refuse("the share of variance to keep must be above 0 and at most 1, got ", rule->threshold);
  }
}

void require_rows(const Scree& scree, const char* rule) {
  if (scree.rows == 0) throw OptionError("n_rows", message("is needed for ", rule, " rule"));
}

Array counted_eigenvalues(const Scree& scree) {
  const auto spectrum = array(scree.spectrum);
  if (scree.spectrum.empty()) refuse("the rules need the whole spectrum");
  const Index q = scree.column_inertias.empty()
                      ? (spectrum > rounding_level(scree)).count()
                      : std::min(scree.rows > 0 ? scree.rows - 1 : spectrum.size(),
                                 (array(scree.column_inertias) > 0).count());
  if (q < 1 || q > spectrum.size()) refuse("the rules need the whole spectrum");
  return spectrum.head(q);
}

}  // namespace ordinate::detail
