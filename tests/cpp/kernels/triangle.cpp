#include "kernels/triangle.hpp"

#include "support/internals.hpp"
#include "support/triangles.hpp"

namespace ordinate::detail {
namespace {

// The sum of all tiles with their padding, each where it lies in the caller's matrix.
RowMajor assemble(const Triangle& triangle, Index parts, TileReader read) {
  Threads one;
  Stage stage(one.context, "reading");
  RowMajor cells = filled(padded(triangle.size()), padded(triangle.size()), 0);
  const Output target = triangle.is_transposed() ? Output(cells).transposed() : Output(cells);
  const Shares shares = shares_for(triangle, parts);
  for (Index part = 0; part < std::ssize(shares); ++part) {
    triangle.for_each_tile(shares, part, stage, [&](Tile& tile, const Rectangle& /*next*/) {
      std::ranges::fill(tile.values, not_a_number);
      read(tile);
      for (Index i = 0; i < padded(tile.rows); ++i) {
        for (Index j = 0; j < padded(tile.cols); ++j)
          target(tile.row + i, tile.col + j) += tile[i][j];
      }
    });
  }
  return cells;
}

RowMajor padded_upper(Input a) {
  return enlarged(strictly_upper(a), padded(a.rows), padded(a.cols));
}

TEST_CASE("the tiles of a Triangle hold each cell, its square and its mirror image once") {
  for (const Index n :
       {Index{2}, pad_width + 1, Tile::max_rows, Tile::max_rows + 1, Triangle::strip_rows + 1,
        Tile::stride, Tile::stride + 1, Index{275}, Index{801}}) {
    // Not symmetric, so that a read from the wrong side shows.
    const RowMajor a = random_integers(n, n);
    const RowMajor squares = (a.array() + 0.5).square();
    for_each_triangle(a, [&](const Triangle& triangle) {
      const Input mirror = triangle.is_condensed() ? Input(a) : Input(a).transposed();
      for (const Index parts : {1, 3}) {
        CAPTURE(parts);
        const auto error = [&](Input expected, TileReader read) {
          return difference(assemble(triangle, parts, read), padded_upper(expected));
        };
        CHECK(error(a, [&](Tile& tile) { triangle.read(tile); }) == 0);
        CHECK(error(squares, [&](Tile& tile) { triangle.read_squares(tile, 0.5); }) == 0);
        CHECK(error(mirror, [&](Tile& tile) { triangle.read_mirror(tile); }) == 0);
      }
    });
  }
}

TEST_CASE("a Triangle gives single entries and the diagonal") {
  const RowMajor a = random_matrix(19, 19);
  for_each_triangle(a, [&](const Triangle& triangle) {
    const bool is_square = !triangle.is_condensed();
    CHECK(triangle.at(3, 18) == a(3, 18));
    CHECK(triangle.at(18, 3) == (is_square ? a(18, 3) : a(3, 18)));
    CHECK(triangle.at(7, 7) == (is_square ? a(7, 7) : 0));
    const Array diagonal = triangle.diagonal();
    for (Index i = 0; i < 19; ++i) CHECK(diagonal[i] == (is_square ? a(i, i) : 0));
  });
}

TEST_CASE("a Triangle reads across an object's row") {
  const RowMajor upper = strictly_upper(random_matrix(19, 19));
  const RowMajor a = sum(upper, 1, upper.transpose());
  for_each_triangle(a, [&](const Triangle& triangle) {
    for (const Index object : {0, 2, 3, 9, 15, 18}) {
      RowMajor run = filled(1, 13, 0);
      triangle.read_across(run.data(), object, 3, 13);
      CHECK(difference(run, a.block(object, 3, 1, 13)) == 0);
    }
  });
}

TEST_CASE("a Triangle of the first rows of a condensed matrix") {
  constexpr Index n = 150;
  for (const Index rows : {1, 17, 70}) {
    CAPTURE(rows);
    const RowMajor top = random_matrix(rows, n);
    const std::vector<double> pairs = condensed(top);
    const Triangle triangle(pairs, rows, n);
    CHECK(difference(assemble(triangle, 2, [&](Tile& tile) { triangle.read(tile); }),
                     padded_upper(enlarged(top, n, n))) == 0);
  }
}

TEST_CASE("a Triangle of a corner and the block that faces it") {
  for (const Index rows : {1, 16, 70}) {
    CAPTURE(rows);
    const RowMajor block = random_matrix(rows, 131);
    const RowMajor facing = random_matrix(131, rows);
    const Triangle triangle(block, MatrixView(facing));
    const auto corner = [&](TileReader read) {
      return copy_of(assemble(triangle, 2, read).block(0, triangle.first_col(), rows, 131));
    };
    CHECK(difference(corner([&](Tile& tile) { triangle.read(tile); }), block) == 0);
    CHECK(difference(corner([&](Tile& tile) { triangle.read_mirror(tile); }), facing.transpose()) ==
          0);
  }
}

}  // namespace
}  // namespace ordinate::detail
