#pragma once

#include <optional>

#include "ordinate/execution.hpp"
#include "ordinate/export.hpp"
#include "ordinate/matrix.hpp"

// Many small problems of one shape at once. Each item's result is the single call's, to rounding.
//
// Nothing is allocated for each item, unless it has more than 64 columns or 16,384 cells, or values
// beyond 1e30 or all below 1e-30. An error names the first item at fault.
namespace ordinate::batch {

/// Matrices of one shape, at fixed steps in the caller's memory.
struct Stack {
  MatrixView first;
  Index items = 0;
  Index item_stride = 0;  ///< Elements from one item to the next.

  template <Element T>
  static Stack row_major(const T* values, Index items, Index rows, Index cols) {
    return {MatrixView::row_major(values, rows, cols), items, rows * cols};
  }
};

struct Options {
  /// The number of axes. Default: all that an item can have.
  std::optional<Index> n_components{};
  Execution execution{};
};

struct PcaOptions {
  std::optional<Index> n_components{};
  bool scale = true;
  int ddof = 0;
  Execution execution{};
};

// Each Matrix has a column for each item, which holds the single call's field in its own order. So
// item i's eigenvectors are `MatrixView::col_major(&eigenvectors(0, i), n, k)`.

struct EigenResult {
  Matrix eigenvalues;
  Matrix eigenvectors;
};

struct PcaResult {
  Matrix eigenvalues;
  Matrix loadings;
  Matrix coordinates;
  Matrix mean;
  Matrix scale;
  Matrix total_inertia;
};

struct PcoaResult {
  Matrix eigenvalues;
  Matrix coordinates;
  Matrix total_inertia;
  Index spoiled_planes = 0;  ///< How many items have `first_plane_spoiled`.
};

ORDINATE_API EigenResult symmetric_eigen(const Stack& matrices, const Options& options = {});
ORDINATE_API PcaResult pca(const Stack& tables, const PcaOptions& options = {});
/// The items are square matrices of distances.
ORDINATE_API PcoaResult pcoa(const Stack& distances, const Options& options = {});

}  // namespace ordinate::batch
