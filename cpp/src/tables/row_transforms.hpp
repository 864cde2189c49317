#pragma once

#include "kernels/arrays.hpp"

namespace ordinate::detail {

/// What a transform needs to know of a whole row: a power of two that brings it into range, and a
/// total after that.
struct RowScale {
  double unit = 1;
  double total = 1;
};

/// Changes a row in place, whole or in runs. A sparse row gives only its non-zero values, so zeros
/// must stay zeros.
struct RowTransform {
  RowScale (*scale_of)(const Eigen::Map<Array>& row);  ///< Null if it needs none.
  void (*apply)(Eigen::Map<Array> run, RowScale scale);
};

inline constexpr RowTransform to_presence{
    .scale_of = nullptr,
    .apply = [](Eigen::Map<Array> run, RowScale /*scale*/) { run = (run != 0).cast<double>(); }};

inline constexpr RowTransform to_unit_length{
    .scale_of =
        [](const Eigen::Map<Array>& row) {
          const double unit = 1 / power_of_two_above(row.abs().maxCoeff());
          return RowScale{.unit = unit, .total = std::sqrt((unit * row).square().sum())};
        },
    .apply = [](Eigen::Map<Array> run, RowScale scale) { run = scale.unit * run / scale.total; }};

inline constexpr RowTransform to_root_proportions{
    .scale_of =
        [](const Eigen::Map<Array>& row) {
          const double unit = 1 / power_of_two_above(row.maxCoeff());
          return RowScale{.unit = unit, .total = (unit * row).abs().sum()};
        },
    .apply =
        [](Eigen::Map<Array> run, RowScale scale) {
          for (double& value : run) value = std::sqrt(scale.unit * value / scale.total);
        }};

}  // namespace ordinate::detail
