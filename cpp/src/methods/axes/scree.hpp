#pragma once

#include "kernels/arrays.hpp"
#include "ordinate/rules.hpp"

// What the rules for the number of axes share.
namespace ordinate::detail {

/// Each comparison allows this much, relative.
inline constexpr double rule_slack = 1e-9;

void check_rule(const std::optional<AxisRule>& rule, bool has_count, bool is_pca);
void require_rows(const Scree& scree, const char* rule);
/// The eigenvalues that the rules consider.
Array counted_eigenvalues(const Scree& scree);

}  // namespace ordinate::detail
