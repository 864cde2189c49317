#include "kernels/triangle_product.hpp"

#include "support/internals.hpp"
#include "support/triangles.hpp"

namespace ordinate::detail {
namespace {

void check_product(Index n, int thread_count) {
  CAPTURE(thread_count);
  Threads threads(thread_count);
  const RowMajor a = random_integers(n, n);
  const RowMajor upper = enlarged(strictly_upper(a), padded(n), padded(n));
  const RowMajor symmetric = sum(upper, 1, upper.transpose());
  const RowMajor shifted = (a.array() + 1).square() - 3;
  const RowMajor half = enlarged(strictly_upper(shifted), padded(n), padded(n));
  const RowMajor squares = sum(half, 1, half.transpose());
  for_each_triangle(a, [&](const Triangle& triangle) {
    // One object serves for every width, so what a call leaves behind must not count.
    TriangleProduct times(triangle);
    for (const Index width : {block_width, block_width, 3 * block_width}) {
      const RowMajor x = enlarged(random_integers(n, width), padded(n), width);
      const RowMajor& y = times([&](Tile& tile) { triangle.read(tile); }, x, threads.context);
      const RowMajor expected = product(symmetric, x);
      CHECK(difference(y, expected) == 0);
      const auto read = [&](float* to, Tile& tile) { triangle.read_rough_squares(to, tile, 1, 3); };
      CHECK(difference(times.roughly(read, x, threads.context), product(squares, x)) == 0);
    }
  });
}

TEST_CASE("TriangleProduct multiplies by the whole symmetric matrix") {
  for (const Index n : {Index{2}, pad_width - 1, pad_width + 1, Tile::max_rows + 1,
                        Triangle::strip_rows + 1, Tile::stride, Tile::stride + 1}) {
    check_product(n, 1);
  }
  for (const int threads : {1, 2, 5}) check_product(333, threads);
  check_product(801, 3);
}

}  // namespace
}  // namespace ordinate::detail
