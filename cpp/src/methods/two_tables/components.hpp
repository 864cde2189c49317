#pragma once

#include "methods/two_tables/two_tables.hpp"

namespace ordinate::detail {

/// The axes of a regression of one ScaledTable on another: see RegressionResult. Each has a padded
/// row in each matrix. There may be fewer than were asked for, or none.
struct Components {
  Array squares{};  ///< Each one's sum of squares.
  RowMajor weights{};
  RowMajor projection{};
  RowMajor loadings{};
  RowMajor y_loadings{};
  Matrix scores{};  ///< If the fit came by them: a column for each axis that was asked for.

  /// Zeros.
  static Components room_for(Index count, const TwoTables& tables) {
    const RowMajor rows = RowMajor::Zero(count, padded(tables.x.z.cols()));
    return {.squares = Array::Zero(count),
            .weights = rows,
            .projection = rows,
            .loadings = rows,
            .y_loadings = RowMajor::Zero(count, padded(tables.y.z.cols()))};
  }

  [[nodiscard]] Index size() const { return squares.size(); }

  [[nodiscard]] Components first(Index count) && {
    if (count >= size()) return std::move(*this);
    return {.squares = squares.head(count),
            .weights = weights.topRows(count),
            .projection = projection.topRows(count),
            .loadings = loadings.topRows(count),
            .y_loadings = y_loadings.topRows(count)};
  }
};

/// With more, Y^T X of a wide x is too large to work on.
inline constexpr Index most_responses_by_columns = 32;

/// One of the regressions. The first axes of a fit do not depend on how many follow.
struct Regression {
  Components (*fit)(TwoTables& tables, Index count, Context& context);
  /// How many vectors it expects to multiply by the cross products of x.
  double (*vectors)(Index count);
  /// How many axes cross-validation tries at first.
  Index first_trial;
  /// Whether its axes are those of y's fit, which the units of x do not change.
  bool has_axes_of_y = false;
  /// If not null: fits several subsets of the rows of a dense table, in the passes that one takes.
  std::vector<Components> (*fit_together)(std::span<TwoTables* const> subsets, const ScaledTable& x,
                                          Index count, Context& context) = nullptr;
};

extern const Regression partial_least_squares;
extern const Regression on_principal_components;
extern const Regression of_reduced_rank;

}  // namespace ordinate::detail
