#pragma once

#include <vector>

#include "ordinate/pca.hpp"
#include "ordinate/pcoa.hpp"

// Reading the axes of a fit: describing, rotating and reversing them. They are counted from 0.
namespace ordinate {

struct DescribeOptions {
  /// A row for each quantity, of its correlations with the axes: see `Variables`.
  MatrixView correlations{};
  /// For each, the rows that have both a value and a weight. Default: those that have a weight.
  Span<const double> counts{};
  /// For each variable of categories, its groups as `project_categories` takes them.
  std::vector<Span<const Index>> factors{};
  Span<const double> weights{};
  double alpha = 0.05;  ///< Larger p-values are left out.
  Execution execution{};
};

/// What goes with one axis.
struct AxisLink {
  Index axis = 0;
  Index variable = 0;  ///< Among the quantities, or among the factors.
  Index group = -1;    ///< Of a category.
  double value = 0;
  double p_value = 0;
};

/// Each is sorted by axis first.
struct AxisDescription {
  std::vector<AxisLink> quantities;  ///< Correlations, from the highest, with Student's test.
  std::vector<AxisLink> factors;     ///< Shares of variance, from the surest, with Fisher's test.
  /// A centroid less the plain mean of its factor's, with the test of its rows against the others.
  /// They go from the surest above that mean to the surest below it.
  std::vector<AxisLink> categories;
};

/// As FactoMineR's `dimdesc`.
ORDINATE_API AxisDescription describe_axes(const MatrixView& coordinates,
                                           const DescribeOptions& options);

/// Axes that are sorted by variance, and as uncorrelated as they were.
struct Rotation {
  Matrix matrix;  ///< k x k and orthogonal. It takes the variables' coordinates to their new ones.
  Matrix turn;    ///< k x k. It does the same for the rows.
  std::vector<double> eigenvalues;
  Matrix loadings;  ///< With unit columns, which are no longer orthogonal.
  Matrix projection;
};

/// Kaiser's (1958) rotation of the variables' coordinates, with his normalisation.
ORDINATE_API Rotation varimax(const PcaModel& model, Span<const double> eigenvalues,
                              const Execution& execution = {});

/// The fit on those axes. It has no `spectrum`.
ORDINATE_API PcaResult rotated(PcaResult fit, const Execution& execution = {});

/// The fit with these axes reversed.
ORDINATE_API PcaResult flipped(PcaResult fit, Span<const Index> axes);
ORDINATE_API PcoaResult flipped(PcoaResult fit, Span<const Index> axes);

}  // namespace ordinate
