#pragma once

#include "kernels/arrays.hpp"

namespace ordinate::detail {

/// What is the same for all rows of a table.
struct RowSetting {
  Index width = 0;
  double pseudocount = 1;
  /// A transform that centres takes off what it makes of 0 instead, so a sparse row stays sparse.
  bool keeps_zeros = false;
};

/// What a transform needs to know of a whole row.
struct RowScale {
  double unit = 1;  ///< A power of two that brings it into range.
  double total = 1;
  double centre = 0;
  double pseudocount = 0;
};

/// Changes a row in place, whole or in runs. A sparse row gives only its non-zero values.
struct RowTransform {
  /// Null if it needs none.
  RowScale (*scale_of)(const Eigen::Map<Array>& row, const RowSetting& setting);
  void (*apply)(Eigen::Map<Array> run, const RowScale& scale);
  bool centres = false;  ///< Else zeros stay zeros.
};

extern const RowTransform to_presence;
extern const RowTransform to_proportions;
extern const RowTransform to_root_proportions;
extern const RowTransform to_unit_length;
extern const RowTransform to_centred_unit_length;
extern const RowTransform to_log_one_plus;
extern const RowTransform to_centred_log_ratios;

/// Refuses one that is negative or not finite.
void check_pseudocount(double pseudocount);

}  // namespace ordinate::detail
