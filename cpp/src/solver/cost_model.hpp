#pragma once

#include <algorithm>
#include <cmath>

#include "ordinate/views.hpp"

// The cost model: expected times in nanoseconds, measured on two Zen 5 cores. Only their ratios
// matter. They choose between solvers, so that no result depends on a clock.
namespace ordinate::detail::cost {

/// What a pass costs before any arithmetic: a round trip through a scheduler, a disk of 2 GB/s, and
/// the small steps around a Krylov product.
inline constexpr double round_trip = 2e7;
inline double reading(double bytes) { return bytes / 2; }
inline constexpr double pass_setup = 1e4;

/// A product with one vector: of a stored triangle, or of a whole matrix, of n rows.
inline double triangle_product(Index n) { return 0.012 * static_cast<double>(n * n); }
inline double square_product(Index n) { return (n <= 1500 ? 1.5 : 2.3) * triangle_product(n); }
/// The same for the cross products of a table, by a pass through it.
inline double table_product(double cells) { return 0.04 * cells; }
inline double sparse_table_product(Index entries, Index long_side) {
  return 0.12 * static_cast<double>(entries) + 0.6 * static_cast<double>(long_side);
}
/// Forming those cross products instead.
inline double forming(double cells, Index short_side) {
  return cells * (0.0055 * static_cast<double>(short_side) + 0.2);
}

/// Or from the pairs of entries in each slice, which slows down once the sums outgrow the cache.
inline double sparse_forming(double pairs, Index long_side, Index short_side) {
  const double cells = std::pow(static_cast<double>(short_side), 2);
  return pairs * (0.35 + std::min(cells / 8e6, 1.5)) + 3 * static_cast<double>(long_side) + cells;
}

/// How many products with a vector this many leading pairs usually take, and how many more an
/// accurate smallest eigenvalue does.
inline double expected_products(Index count) { return 70 + 3.5 * static_cast<double>(count); }
inline constexpr double products_for_lowest = 120;
/// Making one vector of n rows orthogonal to a basis.
inline double orthogonalising(Index n, Index basis) {
  return static_cast<double>(n) * (0.04 * static_cast<double>(basis) + 3);
}

/// Copying a matrix of n rows for the dense solver.
inline double filling(Index n) { return 0.4 * static_cast<double>(n * n); }
/// Its reduction in one stage, with k vectors. That slows down once the triangle outgrows the
/// cache. Beyond two threads these are reasoned, not measured: one stage joins its threads twice
/// for every row, and two stages have a serial step for each panel and a chase that few can share.
inline double one_stage(double n, double k, double threads = 2) {
  const double joining = threads > 2 ? n * 1000 * std::log2(threads) : 0;
  const double beyond_cache = std::max(0.0, n - 2200);
  return n * n * (3 + 0.011 * n + 0.018 * beyond_cache + 0.0135 * k) * 2 / threads + joining;
}
inline double two_stages(double n, double k, double threads = 2) {
  const double unshared = n * n * (1.3 + 6 / std::min(threads, 2 + n / 256) - 8.6 / threads);
  return n * n * (7.5 + 0.0053 * n + 0.024 * k) * 2 / threads + unshared;
}
/// The dense solver, by the faster of the two.
inline double dense(Index size, Index vectors) {
  const auto n = static_cast<double>(size);
  const auto k = static_cast<double>(vectors);
  return std::min(one_stage(n, k), two_stages(n, k)) + n * (450 + 2 * k);
}

}  // namespace ordinate::detail::cost
