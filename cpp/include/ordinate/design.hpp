#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ordinate/views.hpp"

// What is known of the objects, and how it may be shuffled.
namespace ordinate {

/// A quantity, or groups. A NaN, or a negative group, is a CellError.
struct Predictor {
  std::string name{};
  Span<const double> values{};
  Span<const Index> groups{};  ///< Numbered from 0, in place of `values`.
};

/// The positions of the predictors that interact in it.
using Term = std::vector<Index>;

/// A linear model. It always has an intercept.
struct Design {
  std::vector<Predictor> predictors{};
  std::vector<Term> terms{};        ///< Default: each predictor that is not a condition.
  std::vector<Index> conditions{};  ///< The predictors that are partialled out first.
};

struct Permutations {
  Index count = 999;
  /// In place of random ones: a row for each, of the numbers 0 to n - 1. As in vegan, the object
  /// at its place i goes with row i of the design.
  std::optional<MatrixView> given{};
  Span<const Index> strata{};  ///< Objects change places only within these groups.
  std::uint64_t seed = 0;
};

}  // namespace ordinate
