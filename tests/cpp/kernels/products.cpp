#include "kernels/products.hpp"

#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

// Every form of `multiply` and of update, on a block inside a larger matrix that must not change.
void check_multiply(Input a, Index width, Context& context) {
  INFO(a.rows, " x ", a.cols, " x ", width);
  const RowMajor b = random_integers(a.cols, width);
  const RowMajor before = random_integers(a.rows + 1, width + 1);
  const RowMajor change = enlarged(product(a, b), a.rows + 1, width + 1);
  for (const Update update : {Update::assign, Update::add, Update::subtract}) {
    CAPTURE(update);
    RowMajor kept = before;
    if (update == Update::assign) kept.topLeftCorner(a.rows, width).setZero();
    const RowMajor expected = sum(kept, update == Update::subtract ? -1 : 1, change);
    const auto error_with = [&](auto&&... extras) {
      RowMajor c = before;
      multiply(Output(c).block(0, 0, a.rows, width), update, a, b, extras...);
      return difference(c, expected);
    };
    CHECK(error_with() == 0);
    CHECK(error_with(context) == 0);
    Prefetcher nothing;
    CHECK(error_with(nothing, 1.0) == 0);
  }
}

TEST_CASE("multiply, for every shape of register block") {
  Threads one;
  for (Index rows = 1; rows <= 20; ++rows) {
    for (Index packets = 1; packets <= 9; ++packets) {
      check_multiply(random_integers(rows, 3), packets * lanes, one.context);
    }
  }
}

TEST_CASE("multiply, across cache blocks and threads, with `a` in either order") {
  Threads three(3);
  for (const Index rows : {191, 192, 193, 401}) {
    for (const Index depth : {1, 128, 129, 257}) {
      check_multiply(random_integers(rows, depth), pad_width, three.context);
      check_multiply(random_integers(depth, rows).transpose(), 3 * pad_width, three.context);
    }
  }
}

TEST_CASE("multiply in floats sums into doubles") {
  for (const Index rows : {1, 5, 8, 14, 25}) {
    for (Index packets = 1; packets <= 5; ++packets) {
      // Sums of 128 terms are exact in a float, and those of 1,100 would not be.
      const RowMajor a = 351 + random_integers(rows, 1100).array();
      const RowMajor b = 351 + random_integers(1100, packets * lanes_of<float>).array();
      const RowMajorOf<float> float_a = a.cast<float>();
      const RowMajorOf<float> float_b = b.cast<float>();
      RowMajor c = filled(rows, b.cols(), not_a_number);
      Prefetcher nothing;
      multiply(c, Update::assign, float_a, float_b, nothing, 1);
      CHECK(difference(c, product(a, b)) == 0);
    }
  }
}

TEST_CASE("inner_products and column_sums") {
  for (const int count : {1, 3}) {
    Threads threads(count);
    for (const Index rows : {1, 127, 129, 4001}) {
      INFO(rows, " rows on ", count, " threads");
      const RowMajor a = random_integers(rows, 13);
      const RowMajor b = random_integers(rows, 2 * pad_width);
      CHECK(difference(inner_products(a, b, threads.context), product(a.transpose(), b)) == 0);
      CHECK(difference(column_sums(b, threads.context), product(filled(1, rows, 1), b)) == 0);
    }
  }
}

TEST_CASE("copy and transpose write their block and no more") {
  for (const Index rows : {Index{1}, lanes, lanes + 1, Index{32}, Index{67}}) {
    for (const Index cols : {lanes - 1, lanes, 3 * lanes + 1}) {
      INFO(rows, " x ", cols);
      const RowMajor a = random_matrix(rows, cols);
      RowMajor same = filled(70, 70, 0);
      RowMajor turned = same;
      copy(Output(same).block(0, 0, rows, cols), a);
      transpose(Output(turned).block(0, 0, cols, rows), a);
      CHECK(difference(same, enlarged(a, 70, 70)) == 0);
      CHECK(difference(turned, same.transpose()) == 0);
    }
  }
}

TEST_CASE("dot and add_multiple") {
  for (Index length = lanes; length <= 9 * lanes; length += lanes) {
    CAPTURE(length);
    const RowMajor x = random_integers(1, length);
    RowMajor y = random_integers(1, length);
    CHECK(dot(x.data(), y.data(), length) == product(x, y.transpose())(0, 0));
    const RowMajor expected = sum(y, -3, x);
    add_multiple(y.data(), -3, x.data(), length);
    CHECK(difference(y, expected) == 0);
  }
}

}  // namespace
}  // namespace ordinate::detail
