#pragma once

#include <vector>

#include "kernels/reduce.hpp"
#include "kernels/triangle.hpp"

namespace ordinate::detail {

/// A row of sums for each object, which the shares of a pass add to at once. The total does not
/// depend on which threads take them.
class ShareSums {
 public:
  /// Its memory is kept from pass to pass. `objects` is a whole number of cache lines.
  void begin(const Shares& shares, Index objects, Index width) {
    slots_.resize(shares.slots);
    for (RowMajor& slot : slots_) resize(slot, objects, width);
  }

  struct Targets {
    RowMajor& of_rows;
    RowMajor& of_cols;
  };
  /// Clears what is the share's own.
  Targets open(const Share& share) {
    slots_[share.col_slot].middleRows(share.col, share.cols).setZero();
    if (share.row_slot != share.col_slot) {
      slots_[share.row_slot].middleRows(share.row, share.rows).setZero();
    }
    return {.of_rows = slots_[share.row_slot], .of_cols = slots_[share.col_slot]};
  }

  /// Once every share has ended. It lasts until the next pass.
  RowMajor& total(Context& context) {
    sum_buffers(std::ssize(slots_), slots_[0].size(), context,
                [&](Index slot) { return slots_[slot].data(); });
    return slots_[0];
  }

 private:
  std::vector<RowMajor> slots_;
};

}  // namespace ordinate::detail
