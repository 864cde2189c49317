#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ordinate/execution.hpp"
#include "ordinate/matrix.hpp"
#include "ordinate/table.hpp"

// Filtering, rarefying and normalising a table of counts.
namespace ordinate {

enum class Normalization : std::uint8_t {
  none,
  proportions,
  log1p,
  clr,  ///< Centred log ratios. The result is dense.
};

/// The steps, in the order that they are taken.
struct PrepareOptions {
  double min_total = 0;  ///< Rows with a smaller sum are dropped.
  /// Columns are dropped that are non-zero in fewer of the remaining rows than this number, or than
  /// this share of them.
  Index min_prevalence = 0;
  double min_prevalence_share = 0;
  /// Each row keeps this many of its counts, drawn without replacement. One with fewer is dropped.
  std::optional<Index> rarefy{};
  Normalization normalize = Normalization::none;
  double pseudocount = 1;  ///< For Normalization::clr.
  /// A row's draws depend on this, its position and its own counts, and on nothing else.
  std::uint64_t seed = 0;
  Execution execution{};
};

struct Prepared {
  std::vector<Index> rows;  ///< Those of the input that were kept.
  std::vector<Index> columns;
  /// Row after row: each is a column here. If the table is sparse, its non-zero values.
  Matrix values;
  std::vector<Index> indices;  ///< These two are a SparseView's, and empty if the table is dense.
  std::vector<Index> starts;

  [[nodiscard]] TableView table() const&& = delete;  ///< The view would outlive the arrays.
  [[nodiscard]] TableView table() const& {
    const Index n = std::ssize(rows);
    const Index p = std::ssize(columns);
    if (starts.empty()) return MatrixView::row_major(values.data(), n, p);
    return SparseView::csr(values.data(), indices.data(), starts.data(), n, p);
  }
};

/// The result is sparse if the table is, unless it holds log ratios.
ORDINATE_API Prepared prepare(const TableView& table, const PrepareOptions& options = {});

}  // namespace ordinate
