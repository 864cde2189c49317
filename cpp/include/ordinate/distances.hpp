#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ordinate/metric.hpp"
#include "ordinate/pca.hpp"
#include "ordinate/pcoa.hpp"
#include "ordinate/table.hpp"

// Distances between the rows of a table.
namespace ordinate {

/// A rooted tree. Node 0 is the root, and each node comes after its parent.
struct Tree {
  Span<const Index> parents{};   ///< The root's is -1.
  Span<const double> lengths{};  ///< Of the branch above each node. The root's counts too.
  Span<const Index> nodes{};     ///< The node of each column of the table.
};

struct DistanceOptions {
  /// For Metric::gower: the columns whose numbers are codes, which match or do not.
  Span<const Index> categorical{};
  /// For Metric::gower: rows that set the ranges in place of the table's. For a part of a larger
  /// table, pass the `column_extremes` of all its parts.
  std::optional<TableView> ranges_of{};
  ColumnEpsilons column_epsilons{};  ///< For Metric::gower.
  Execution execution{};
  Tree tree{};             ///< For the UniFrac metrics.
  double pseudocount = 1;  ///< For Metric::aitchison: what is added to every count.
};

/// Doubles, or floats for half the memory. The arithmetic is in doubles either way.
using DistanceBuffer = std::variant<Span<double>, Span<float>>;

/// Writes the n(n-1)/2 distances in condensed order.
ORDINATE_API void pairwise_distances(const TableView& table, Metric metric, DistanceBuffer out,
                                     const DistanceOptions& options = {});

/// Writes a row for each row of `table`, of its distances to those of `other`. Gower's ranges are
/// those of `table`. In a CellError, the rows of `other` are numbered on from those of `table`.
ORDINATE_API void pairwise_distances(const TableView& table, const TableView& other, Metric metric,
                                     DistanceBuffer out, const DistanceOptions& options = {});

/// Two rows: each column's lowest and highest value, or NaN if it has none.
ORDINATE_API Matrix column_extremes(const TableView& table, const Execution& execution = {});

/// The condensed distances among these objects, in this order.
ORDINATE_API std::vector<double> select_objects(const DistanceView& distances,
                                                Span<const Index> objects,
                                                const Execution& execution = {});

/// Throws what `pcoa` would if they are not distances.
ORDINATE_API void check_distances(const DistanceView& distances, const Execution& execution = {});

/// `count` rows of the square matrix from `first` on, as text that reads back to the same doubles.
/// The delimiter comes before each number.
ORDINATE_API std::vector<std::string> rows_as_text(const DistanceView& distances, Index first,
                                                   Index count, char delimiter,
                                                   const Execution& execution = {});

/// A PCoA whose coordinates are a projection of the table's rows.
struct LinearPcoaResult : PcoaResult {
  Matrix loadings;  ///< With `scale`, each row is divided by its column's standard deviation.
  std::vector<double> mean;
  Metric metric = Metric::euclidean;
};

/// The PCoA of Euclidean or Hellinger distances, without forming them. It takes no correction.
ORDINATE_API LinearPcoaResult linear_pcoa(const TableView& table, Metric metric,
                                          const PcoaOptions& options = {});

/// Places new rows, given the `loadings.values()` and `mean` of a `linear_pcoa`. `out` takes the
/// m x k coordinates, row by row.
ORDINATE_API void linear_transform(Span<const double> loadings, Span<const double> mean,
                                   Metric metric, const TableView& rows, Span<double> out,
                                   const Execution& execution = {});

}  // namespace ordinate
