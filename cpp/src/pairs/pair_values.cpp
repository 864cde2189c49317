#include "pairs/pair_values.hpp"

#include "kernels/reduce.hpp"

namespace ordinate::detail {

PairValues::PairValues(Index size, Context& context) : starts_(size) {
  Index count = 0;
  for (Index i = 0; i < size; ++i) {
    starts_[i] = count;
    count += length(i);
  }
  values_ = workspace(1, count);
  for_rows(context, [&](Index i) { cells(i).setZero(); });
  if (size > 0) cells(size - 1).setZero();
}

double PairValues::largest(Context& context) const {
  Array of_rows = Array::Zero(size());
  for_rows(context, [&](Index i) { of_rows[i] = cells(i).maxCoeff(); });
  return of_rows.maxCoeff();
}

PairValues::PairValues(const Triangle& triangle, TileReader read, Context& context)
    : PairValues(triangle.size(), context) {
  triangle.for_all_tiles("reading", 20, context, [&](Tile& tile, const Rectangle& /*next*/) {
    read(tile);
    for (Index i = 0; i < tile.rows; ++i) {
      const auto [first, count] = triangle.run(tile, i);
      for (Index j = first; j < first + count; ++j) {
        (*this)(std::min(tile.row + i, tile.col + j), std::max(tile.row + i, tile.col + j)) =
            tile[i][j];
      }
    }
  });
}

RowMajor PairValues::sum_over_rows(Index width, Context& context,
                                   FunctionRef<void(double*, Index)> add) const {
  const auto start = [this](Index part) {
    const double left = 1 - static_cast<double>(part) / static_cast<double>(parts());
    return static_cast<Index>(static_cast<double>(size() - 1) * (1 - std::sqrt(left)));
  };
  RowMajor sums(parts(), padded(width));
  const auto buffer = [&](Index part) { return sums.row(part).data(); };
  const Index threads = context.threads_for(20 * static_cast<double>(values_.size()));
  reduce_in_place({parts(), threads}, width, context, buffer, [&](Index part) {
    sums.row(part).setZero();
    for (Index i = start(part); i < start(part + 1); ++i) {
      add(buffer(part), i);
      if (i % 256 == 255) context.checkpoint();
    }
  });
  return sums;
}

}  // namespace ordinate::detail
