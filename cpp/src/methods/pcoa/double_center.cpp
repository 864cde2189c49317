#include "kernels/products.hpp"
#include "pairs/distance_matrix.hpp"
#include "pairs/stored_pairs.hpp"
#include "system/message.hpp"

namespace ordinate::detail {

// B_ij = (B_ii + B_jj - d_ij^2) / 2. Each tile is read before it or its mirror image is written,
// and no other tile reads either, so `out` may be the input.
void double_center(const DistanceView& view, Span<double> out, Context& context) {
  const Index n = view.size();
  if (std::ssize(out) != n * n) refuse("out must hold ", n, " x ", n, " values, not ", out.size());
  StoredPairs pairs(view);
  const DistanceMatrix distances(pairs, Similarity::none, Correction::none, context);
  const Triangle& triangle = pairs.triangle();
  const double unit = distances.in_input_units(2);
  const Array norms = distances.squared_norms();
  const Output result(out.data(), n, n, n);

  triangle.for_all_tiles("centring", 30, context, [&](Tile& tile, const Rectangle& /*next*/) {
    pairs.read(tile, Power::squares, distances.reading());
    for (Index i = 0; i < tile.rows; ++i) {
      auto row = array(tile[i], tile.cols);
      row = ((norms[tile.row + i] + norms.segment(tile.col, tile.cols)) - row) * (unit / 2);
    }
    if (Triangle::is_clear_of_diagonal(tile)) {
      const Input cells(tile.values, tile.rows, tile.cols, Tile::stride);
      copy(result.block(tile.row, tile.col, tile.rows, tile.cols), cells);
      transpose(result.block(tile.col, tile.row, tile.cols, tile.rows), cells);
      return;
    }
    for (Index i = 0; i < tile.rows; ++i) {
      const auto [first, count] = triangle.run(tile, i);
      for (Index j = first; j < first + count; ++j) {
        result(tile.row + i, tile.col + j) = result(tile.col + j, tile.row + i) = tile[i][j];
      }
    }
  });
  for (Index i = 0; i < n; ++i) result(i, i) = unit * norms[i];
}

}  // namespace ordinate::detail
