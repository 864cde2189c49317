#pragma once

#include "kernels/arrays.hpp"

namespace ordinate::detail {

/// Changes a row in place. A sparse row gives only its non-zero values, so zeros must stay zeros.
using RowTransform = void (*)(Eigen::Map<Array> row);

inline void to_presence(Eigen::Map<Array> row) { row = (row != 0).cast<double>(); }

inline void to_unit_length(Eigen::Map<Array> row) {
  row *= 1 / power_of_two_above(row.abs().maxCoeff());
  row /= std::sqrt(row.square().sum());
}

inline void to_root_proportions(Eigen::Map<Array> row) {
  row *= 1 / power_of_two_above(row.maxCoeff());
  const double total = row.abs().sum();
  for (double& value : row) value = std::sqrt(value / total);
}

}  // namespace ordinate::detail
