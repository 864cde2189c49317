#pragma once

#include <vector>

#include "ordinate/pca.hpp"

// The PCA of rows that come a batch at a time. It is that of the whole table, to rounding.
namespace ordinate {

/// What a PCA needs of all the rows so far. Its size does not grow with them beyond
/// max(4 p^2, 8,000,000) doubles.
struct RowSummary {
  Index rows = 0;
  std::vector<double> mean;
  std::vector<double> mean_rest;  ///< What rounding the mean left out.
  std::vector<double> lowest;     ///< These two bound each column, to tell if it is constant.
  std::vector<double> highest;
  std::vector<double> column_epsilons;  ///< The coarsest of the batches'.
  /// Rows of p values, whose cross products are those of the centred table. The latest are the
  /// batches' own, shifted, until `compress` is called.
  std::vector<double> root;
};

/// If it throws, the summary is as it was.
ORDINATE_API void add_rows(RowSummary& summary, const TableView& rows, ColumnEpsilons epsilons = {},
                           const Execution& execution = {});

/// Turns the root onto its own axes, which leaves at most p rows, and no cell of the table.
ORDINATE_API void compress(RowSummary& summary, const Execution& execution = {});

/// As with `keep_rows = false`. It takes no row weights, and the table is centred.
ORDINATE_API PcaResult pca(const RowSummary& summary, const PcaOptions& options = {});

}  // namespace ordinate
