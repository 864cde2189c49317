#pragma once

#include <span>
#include <vector>

#include "kernels/arrays.hpp"
#include "ordinate/rules.hpp"

// The rules that every method applies to its axes.
namespace ordinate::detail {

/// 1 or -1: the factor that makes the entry of largest magnitude positive. Entries within 1e-6 of
/// the largest are tied, and the first of them decides.
double orientation(const double* axis, Index length);

/// The rules for the number of axes allow this much, relative, in each comparison.
inline constexpr double rule_slack = 1e-9;

void check_rule(const std::optional<AxisRule>& rule, bool has_count, bool is_pca);
/// The eigenvalues that the rules consider.
Vector counted_eigenvalues(const Scree& scree);

/// Sets values of magnitude up to `zero` to exactly 0.
inline void snap_to_zero(Vector& values, double zero) {
  values = (values.abs() <= zero).select(0.0, values);
}

/// (eigenvalue + shift) / total, and 0 where the eigenvalue is not positive.
std::vector<double> shares(std::span<const double> eigenvalues, double total, double shift = 0);

std::vector<double> running_sum(std::span<const double> values);

/// A power of 16 that brings `largest` near 1, or 1 if even its fourth power is safe as it is.
double scale_into_range(double largest);

/// Refuses a result whose `largest` or `smallest` non-zero eigenvalue has left the range of
/// doubles.
void check_range(double largest, double smallest, const char* input);

}  // namespace ordinate::detail
