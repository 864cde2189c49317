#include "kernels/triangle.hpp"
#include "system/message.hpp"

namespace ordinate::detail {

std::vector<double> select_objects(const DistanceView& view, Span<const Index> objects,
                                   Context& context) {
  const Index count = std::ssize(objects);
  for (const Index object : objects) {
    if (object < 0 || object >= view.size()) refuse("there is no object ", object);
  }
  require_memory(sizeof(double) * static_cast<double>(count_pairs(count)),
                 "a copy of the distances", "use fewer objects");
  const Triangle triangle(view);
  std::vector<double> pairs(count_pairs(count));
  context.for_pieces(count, 1, 100 * static_cast<double>(count), [&](Index i, Index /*one*/) {
    for (Index j = i + 1; j < count; ++j) {
      const auto [row, col] = std::minmax(objects[i], objects[j]);
      pairs[condensed_index(count, i, j)] = triangle.at(row, col);
    }
  });
  return pairs;
}

}  // namespace ordinate::detail
