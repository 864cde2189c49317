#include "methods/mds/pair_values.hpp"

namespace ordinate::detail {

PairValues::PairValues(Index size) : starts_(size) {
  Index count = 0;
  for (Index i = 0; i < size; ++i) {
    starts_[i] = count;
    count += length(i);
  }
  values_ = workspace(1, count);
  values_.setZero();
}

PairValues::PairValues(const Triangle& triangle, TileReader read, Context& context)
    : PairValues(triangle.size()) {
  const Index shares = triangle.parts(20, context);
  Stage stage(context, "reading");
  context.parallel_for(shares, [&](Index part) {
    triangle.for_each_tile(part, shares, stage, [&](Tile& tile, const Rectangle& /*next*/) {
      read(tile);
      for (Index i = 0; i < tile.rows; ++i) {
        const auto [first, count] = triangle.run(tile, i);
        for (Index j = first; j < first + count; ++j) {
          (*this)(std::min(tile.row + i, tile.col + j), std::max(tile.row + i, tile.col + j)) =
              tile[i][j];
        }
      }
    });
  });
  stage.finish();
}

void PairValues::for_each_row(Context& context, FunctionRef<void(Index, Index)> visit) const {
  const auto start = [this](Index part) {
    const double left = 1 - static_cast<double>(part) / static_cast<double>(parts());
    return static_cast<Index>(static_cast<double>(size() - 1) * (1 - std::sqrt(left)));
  };
  context.parallel_for(parts(), context.threads_for(20 * static_cast<double>(values_.size())),
                       [&](Index part) {
                         for (Index i = start(part); i < start(part + 1); ++i) {
                           visit(part, i);
                           if (i % 256 == 255) context.checkpoint();
                         }
                       });
}

}  // namespace ordinate::detail
