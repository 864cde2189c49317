#pragma once

#include <vector>

#include "kernels/elements.hpp"
#include "ordinate/batch.hpp"
#include "solver/lane_eigen.hpp"
#include "system/context.hpp"

// What the methods for stacks share. Ordinary items are solved a packet at a time. Any other goes
// to the single call, which so decides every error and every extreme case.
namespace ordinate::detail {

inline constexpr Index widest_in_lanes = 64;

/// Magnitudes whose squares are still safe to square.
inline Packet is_ordinary(Packet size) {
  return minimum(size > 1e-32 ? broadcast(1) : Packet{}, size < 1e32 ? broadcast(1) : Packet{});
}

/// One thread's room for a packet of items. Lanes beyond the last item repeat earlier ones.
class Group {
 public:
  explicit Group(const batch::Stack& stack);

  void read(Index first, Index count);
  /// Copies the upper triangles of the items to the solver's matrix. Returns their largest
  /// magnitudes, or NaN for one that is not finite and symmetric.
  Packet take_symmetric();

  /// Puts the solver's pairs where `sort` and `vector_of` find them.
  void unpack();
  /// Sorts one lane's pairs, descending. Null if its solve has failed.
  double* sort(Index lane);
  /// Of the lane that was sorted last: where pair k is among the solver's, and its vector.
  [[nodiscard]] Index place_of(Index k) const { return order_[k]; }
  double* vector_of(Index lane, Index k) { return &by_item_(lane, order_[k] * stack_.first.cols); }

  LaneMatrix items;
  LaneEigen eigen;

 private:
  const batch::Stack& stack_;
  ElementReader elements_;
  RowMajor by_item_;
  Array sorted_;
  std::vector<Index> order_;
};

/// Solves a group that has been read, and sets a flag for each item that it has finished.
using GroupTask = FunctionRef<void(Group&, Index first, Index count, bool* finished)>;
/// Gives the thread's own GroupTask to `run`, which makes every call to it.
using GroupWorker = FunctionRef<void(FunctionRef<void(GroupTask)> run)>;
using ItemTask = FunctionRef<void(Index item, const MatrixView& matrix, Context& context)>;

void for_each_item(const batch::Stack& stack, GroupWorker in_lanes, ItemTask alone,
                   Context& context);

/// Refuses a stack whose results, of this many values for each item, cannot be held.
void check_stack(const batch::Stack& stack, Index values_each);

/// to = factor from, without a negative zero.
inline void write_scaled(double* to, double factor, const double* from, Index count) {
  for (Index i = 0; i < count; ++i) to[i] = factor * from[i] + 0.0;
}

/// Writes a field of a single call to an item's column.
inline void keep(Matrix& field, Index item, std::span<const double> values) {
  std::ranges::copy(values, field.data() + item * field.rows());
}

}  // namespace ordinate::detail
