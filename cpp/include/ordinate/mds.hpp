#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ordinate/pcoa.hpp"

// Iterative multidimensional scaling, which minimises Kruskal's stress-1.
namespace ordinate {

enum class Scaling : std::uint8_t {
  metric,   ///< Distances in the map should be proportional to the input.
  ordinal,  ///< They should rise with it. Tied inputs may be untied.
};

struct MdsOptions {
  Index n_components = 2;
  Scaling kind = Scaling::metric;
  Similarity similarity = Similarity::none;
  /// One for each pair. A weight of 0 makes its pair missing.
  std::optional<DistanceView> weights{};
  /// The first start, n x k. Default: the PCoA. With missing pairs, two are tried.
  std::optional<MatrixView> init{};
  /// Starts after the first are random. The one that ends with the least stress wins.
  Index n_starts = 1;
  std::uint64_t seed = 0;
  Index max_iter = 1000;
  /// It has converged when the stress falls by less than this share in five iterations.
  double tol = 1e-7;
  Execution execution{};
};

struct MdsResult {
  Matrix coordinates;  ///< Centred, on their principal axes, and in the input's units.
  double stress = 0;
  Index n_iter = 0;
  bool converged = false;
  /// Empty, unless the ordinal map shrank groups of objects to points. Then it has each object's
  /// group, and the map was fitted again with some weight on the metric stress.
  std::vector<Index> separate_groups;
  /// Each object has half the error of each of its pairs, so their squares add up to the stress's.
  std::vector<double> object_stress;
};

/// NaN marks a missing pair. Throws DisconnectedError if the others do not link all objects.
ORDINATE_API MdsResult mds(const DistanceView& distances, const MdsOptions& options = {});

/// Throws what `mds` would for these options and n objects, before their distances are measured.
/// `extra_bytes` is the memory that the distances will take.
ORDINATE_API void check(const MdsOptions& options, Index n, double extra_bytes = 0);

}  // namespace ordinate
