#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace ordinate {

enum class Metric : std::uint8_t {
  euclidean,
  cityblock,
  cosine,
  braycurtis,
  jaccard,    ///< On presence and absence.
  hellinger,  ///< Euclidean, between the square roots of the row proportions.
  gower,      ///< A NaN leaves its variable out. Rows that share none are NaN apart.
  aitchison,  ///< Euclidean, between centred log ratios.
  unweighted_unifrac,
  weighted_unifrac,
  weighted_normalized_unifrac,
  correlation,
  hamming,
  canberra,
  dice,  ///< On presence and absence.
  /// Euclidean, on the variables that both rows have, and scaled up to all of them. Rows that share
  /// none are NaN apart.
  nan_euclidean,
};

/// What callers, in any language, need to know of a metric.
struct MetricFacts {
  Metric metric;
  const char* name;
  bool takes_counts = false;  ///< None is negative, and a feature that a table lacks counts as 0.
  bool takes_mixed = false;   ///< Columns of any type.
  bool needs_non_zero_rows = takes_counts;
  bool is_linear = false;  ///< Its PCoA is a projection of the rows: see `linear_pcoa`.
  bool is_euclidean = is_linear;
  bool takes_tree = false;
  bool takes_gaps = takes_mixed;
};

inline constexpr auto metrics = std::to_array<MetricFacts>({
    {.metric = Metric::euclidean, .name = "euclidean", .is_linear = true},
    {.metric = Metric::cityblock, .name = "cityblock"},
    {.metric = Metric::cosine, .name = "cosine", .needs_non_zero_rows = true},
    {.metric = Metric::braycurtis, .name = "braycurtis", .takes_counts = true},
    {.metric = Metric::jaccard, .name = "jaccard", .takes_counts = true},
    {.metric = Metric::hellinger, .name = "hellinger", .takes_counts = true, .is_linear = true},
    {.metric = Metric::gower, .name = "gower", .takes_mixed = true},
    {.metric = Metric::aitchison,
     .name = "aitchison",
     .takes_counts = true,
     .needs_non_zero_rows = false,
     .is_euclidean = true},
    {.metric = Metric::unweighted_unifrac,
     .name = "unweighted_unifrac",
     .takes_counts = true,
     .takes_tree = true},
    {.metric = Metric::weighted_unifrac,
     .name = "weighted_unifrac",
     .takes_counts = true,
     .takes_tree = true},
    {.metric = Metric::weighted_normalized_unifrac,
     .name = "weighted_normalized_unifrac",
     .takes_counts = true,
     .takes_tree = true},
    {.metric = Metric::correlation, .name = "correlation", .needs_non_zero_rows = true},
    {.metric = Metric::hamming, .name = "hamming"},
    {.metric = Metric::canberra, .name = "canberra"},
    {.metric = Metric::dice, .name = "dice", .takes_counts = true},
    {.metric = Metric::nan_euclidean, .name = "nan_euclidean", .takes_gaps = true},
});

constexpr const MetricFacts& facts_of(Metric metric) {
  return metrics.at(std::ranges::find(metrics, metric, &MetricFacts::metric) - metrics.begin());
}

}  // namespace ordinate
