#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "ordinate/distances.hpp"

// A matrix or table whose pieces lie with other processes. The usual method runs here, and each of
// its passes is a request that the holders of the pieces `answer`. The caller carries the messages.
namespace ordinate {

/// A request or a reply. Only the same version of the library can read it.
using Message = std::vector<double>;

/// A rectangle of the whole, from (row, col) on.
///
/// The pieces of a table are runs of whole rows. Those of a distance matrix cover its upper
/// triangle once: each is a square on the diagonal, lies wholly above it, or is condensed.
struct Piece {
  TableView values;
  Index row = 0;
  Index col = 0;
  Index rows = 0;
  Index cols = 0;
  /// `values` is one row, with the first `rows` rows of a condensed matrix of `cols` objects.
  bool is_condensed = false;
  /// The block that faces this one across the diagonal, where a request needs it.
  std::optional<MatrixView> mirror{};
};

struct Remote {
  Index rows = 0;
  Index cols = 0;
  ElementType type = ElementType::float64;
  /// False for distances that come without a diagonal or a lower triangle.
  bool is_square = true;
  /// Has each piece answered once, in any groups, and returns the replies. Of the CellErrors that
  /// `answer` throws, it rethrows the one in the first row.
  std::function<std::vector<Message>(const Message& request, bool needs_mirrors)> ask;
};

/// The reply of some pieces, which are in the order of their rows.
ORDINATE_API Message answer(Span<const double> request, Span<const Piece> pieces,
                            const Execution& execution = {});

/// It needs `n_components`, and refuses Spectrum::all and Solver::dense.
ORDINATE_API PcoaResult pcoa(const Remote& distances, const PcoaOptions& options);
ORDINATE_API double lingoes_constant(const Remote& distances, const Execution& execution = {});
ORDINATE_API double cailliez_constant(const Remote& distances, const Execution& execution = {});

/// These two take a table with more rows than columns.
ORDINATE_API PcaResult pca(const Remote& table, const PcaOptions& options = {});
ORDINATE_API LinearPcoaResult linear_pcoa(const Remote& table, Metric metric,
                                          const PcoaOptions& options = {});

}  // namespace ordinate
