#pragma once

#include <span>
#include <vector>

#include "kernels/range.hpp"

// The rules that every method applies to its axes.
namespace ordinate::detail {

/// 1 or -1: the factor that makes the entry of largest magnitude positive. Entries within 1e-6 of
/// the largest are tied, and the first of them decides.
double orientation(const double* axis, Index length);

/// Sets values of magnitude up to `zero` to exactly 0.
inline void snap_to_zero(Array& values, double zero) {
  values = (values.abs() <= zero).select(0.0, values);
}

/// (eigenvalue + shift) / total, and 0 where the eigenvalue is not positive.
std::vector<double> shares(std::span<const double> eigenvalues, double total, double shift = 0);

std::vector<double> running_sum(std::span<const double> values);

}  // namespace ordinate::detail
