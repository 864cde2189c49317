#include "solver/dense/packed_symmetric.hpp"

#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

constexpr Index panel = PackedSymmetric::panel_rows;

TEST_CASE("PackedSymmetric holds the upper triangle, whole diagonal blocks and zero padding") {
  for (const Index n : {Index{1}, pad_width, panel - 1, panel, panel + 1, 3 * panel + 5}) {
    CAPTURE(n);
    // Not symmetric, and in blocks that overhang both the diagonal and the edge.
    constexpr Index side = 13;
    const RowMajor a = random_matrix(n + side, n + side);
    PackedSymmetric matrix(n);
    for (Index row = 0; row < n; row += side) {
      for (Index col = 0; col < n; col += side)
        matrix.write_upper(row, col, a.block(row, col, side, side));
    }
    matrix.mirror_diagonal_blocks();

    REQUIRE(matrix.padded_size() == padded(n));
    RowMajor expected = enlarged(a.topLeftCorner(n, n), padded(n), padded(n));
    for (Index i = 0; i < n; ++i) {
      for (Index j = 0; j < i; ++j) expected(i, j) = a(j, i);
    }
    for (Index top = 0; top < n; top += panel) {
      const Index rows = std::min(panel, padded(n) - top);
      CHECK(difference(matrix.rows_from(top, top, rows),
                       expected.block(top, top, rows, padded(n) - top)) == 0);
    }
    CHECK(matrix(n / 2, n - 1) == a(n / 2, n - 1));
  }
}

}  // namespace
}  // namespace ordinate::detail
