#pragma once

#include <cstdint>
#include <span>

#include "kernels/triangle_forms.hpp"

namespace ordinate::detail {

/// `Form::groups` in floats for many groupings at once, by tables of subset sums (Arlazarov et al.
/// 1970). It is within `rough_form_error`.
class GroupSums {
 public:
  /// Whether the processor can look up a packet's lanes in another, and the groups are few enough.
  static constexpr bool suits(Index groups) {
    return lanes_of<float> >= 8 && groups <= most_groups;
  }

  /// With room for `count` groupings, whose groups all have these sizes.
  GroupSums(Index objects, std::span<const Index> sizes, Index count);

  /// Takes each object's group. Threads may set those of different packets at once.
  void set(Index which, const std::vector<std::uint8_t>& groups);

  [[nodiscard]] Array of(const Triangle& triangle, CellReader<float> read, Context& context) const;

 private:
  static constexpr Index most_groups = 64;

  void add_tile(double* sums, const float* cells, const Rectangle& tile) const;

  Index n_groups_;
  Index count_;
  float weights_[most_groups] = {};
  RowMajorOf<std::uint8_t> groups_;    // For a packet of groupings, each object's lanes.
  RowMajorOf<std::uint64_t> members_;  // For 64 objects, a bit each in each group of each grouping.
};

}  // namespace ordinate::detail
