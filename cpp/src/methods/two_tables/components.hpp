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

  [[nodiscard]] Index size() const { return squares.size(); }
};

/// One of the regressions. The first axes of a fit do not depend on how many follow.
struct Regression {
  Components (*fit)(TwoTables& tables, Index count, Context& context);
  /// How many vectors it expects to multiply by the cross products of x.
  double (*vectors)(Index count);
  /// How many axes cross-validation tries at first.
  Index first_trial;
  /// Whether its axes are those of y's fit, which the units of x do not change.
  bool has_axes_of_y = false;
};

extern const Regression partial_least_squares;
extern const Regression on_principal_components;
extern const Regression of_reduced_rank;

}  // namespace ordinate::detail
