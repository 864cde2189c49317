#pragma once

#include <vector>

#include "kernels/arrays.hpp"
#include "solver/dense/packed_symmetric.hpp"
#include "system/context.hpp"

// Householder reflectors, written H = I - u u^T with |u|^2 = 2, or u = 0 for the identity.
namespace ordinate::detail {

/// Reflectors are applied this many at a time, each starting one row after the one before.
inline constexpr Index group_size = has_32_registers ? 8 : 4;
/// The most vectors that they are applied to at once.
inline constexpr Index slab_width = 3 * lanes;
/// How far the rows of a band reach past the diagonal, and the length of its reflectors.
inline constexpr Index bandwidth = PackedSymmetric::panel_rows;

/// Turns x[head, length) into the u that maps it onto its first axis, and returns the value that
/// lands there. Entries before `head` become 0. `length` is a whole number of packets.
double make_reflector(double* x, Index head, Index length);

/// The reflectors that a reduction left in the rows of the work matrix.
class RowReflectors {
 public:
  /// Row i holds a reflector that starts at column i + offset.
  RowReflectors(PackedSymmetric& matrix, Index offset, Context& context);

  /// slab = H_0 H_1 ... slab. It is contiguous, with at least as many rows as the padded matrix.
  void apply(Output slab, Context& context) const;

 private:
  std::vector<Input> groups_;
  RowMajor overlaps_;
  Index offset_;
};

/// The short reflectors of the bulge chase, in the order that they are applied back.
class BandReflectors {
 public:
  explicit BandReflectors(Index size);

  /// Sweep s acts from row s + 1 on, one bandwidth further at each step.
  static Index steps(Index size, Index sweep) { return (size - sweep + bandwidth - 2) / bandwidth; }

  /// Keeps the reflector of one step, which may be past the matrix and 0.
  void keep(Index sweep, Index step, const double* reflector);
  /// Call once a group's sweeps are all kept.
  void finish_group(Index first_sweep);

  /// As for RowReflectors, but the slab needs two more bandwidths of zero rows.
  void apply(Output slab, Context& context) const;

 private:
  Index size_;
  std::vector<Index> first_record_;
  RowMajor records_;
};

}  // namespace ordinate::detail
