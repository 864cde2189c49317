#include "methods/distances/select_objects.hpp"

#include "pairs/selection.hpp"
#include "system/message.hpp"

namespace ordinate::detail {

std::vector<double> select_objects(const DistanceView& view, Span<const Index> objects,
                                   Context& context) {
  const Index count = std::ssize(objects);
  std::vector<Index> places(view.size(), -1);
  bool repeats = false;
  for (Index i = 0; i < count; ++i) {
    if (objects[i] < 0 || objects[i] >= view.size()) refuse("there is no object ", objects[i]);
    repeats |= std::exchange(places[objects[i]], i) >= 0;
  }
  require_memory(sizeof(double) * static_cast<double>(count_pairs(count)),
                 "a copy of the distances", "use fewer objects");
  const Triangle triangle(view);
  std::vector<double> pairs(count_pairs(count));
  if (!repeats && 4 * count > view.size()) {
    copy_pairs(
        pairs.data(), count, places, triangle, [&](Tile& tile) { triangle.read(tile); }, context);
    return pairs;
  }
  context.for_pieces(count, 1, 100 * static_cast<double>(count), [&](Index i, Index /*one*/) {
    for (Index j = i + 1; j < count; ++j) {
      const auto [row, col] = std::minmax(objects[i], objects[j]);
      pairs[condensed_index(count, i, j)] = triangle.at(row, col);
    }
  });
  return pairs;
}

}  // namespace ordinate::detail
