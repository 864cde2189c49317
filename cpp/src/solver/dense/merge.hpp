#pragma once

#include <vector>

#include "kernels/arrays.hpp"
#include "solver/dense/secular.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// What divide and conquer knows of solved blocks. Each eigenpair of a block has one of the block's
/// slots, in no order; of its vector only the two end entries are at hand.
struct Eigenpairs {
  Array values;
  Array first_entries;
  Array last_entries;
};

/// The orthogonal change of basis that joins two solved blocks (Cuppen 1981), in O(n) memory.
class Merge {
 public:
  Merge() = default;
  /// Joins slots [begin, middle) to [middle, end), given the off-diagonal entry between them.
  Merge(Eigenpairs& pairs, Index begin, Index middle, Index end, double coupling, Context& context);

  /// Rewrites the columns of x from the joined block's eigenvectors to those of its halves. Its
  /// first row is slot `first_slot`.
  void apply(Output x, Index first_slot, Context& context) const;

 private:
  struct Rotation {
    Index deflated;
    Index kept;
    double cosine;
    double sine;
  };

  void deflate(Eigenpairs& pairs, Index begin, Array& z, double strength);
  void update_pairs(Eigenpairs& pairs, Context& context);

  std::vector<Rotation> rotations_;
  std::vector<Index> slots_;  // Of the poles, and then of the roots that replace them.
  Secular secular_;
  Array inverse_norms_;
};

}  // namespace ordinate::detail
