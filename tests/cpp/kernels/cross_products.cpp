#include "kernels/cross_products.hpp"

#include <atomic>

#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

void check_cross_products(Index rows, Index cols, int thread_count) {
  INFO(rows, " x ", cols, " on ", thread_count, " threads");
  Threads threads(thread_count);
  const RowMajor m = random_integers(rows, cols);
  const Index parts = cross_product_parts(rows, cols, threads.context);
  REQUIRE(parts > std::min(1, thread_count - 1));
  std::vector<std::atomic<Index>> rows_of_part(parts);
  const auto read = [&](Index part, const Output& to, Index first) {
    rows_of_part.at(part) += to.rows;
    for (Index i = 0; i < to.rows; ++i) std::copy_n(&m(first + i, 0), cols, &to(i, 0));
    return Prefetcher();
  };
  const RowMajor expected = product(m.transpose(), m);
  for (const bool in_floats : {false, true}) {
    const CrossProducts sums = cross_products(rows, cols, read, in_floats, threads.context);
    CHECK(difference(sums.values.leftCols(cols), expected) == 0);
  }
  CHECK(rows_of_part[std::min<Index>(1, parts - 1)].load() > 0);
}

TEST_CASE("cross_products with private sums") {
  for (const Index rows : {1, 64, 65, 129}) {
    for (const Index cols : {1, 7, 8, 9, 24, 25, 32, 33, 64, 65})
      check_cross_products(rows, cols, 1);
  }
  check_cross_products(1001, 41, 3);
  check_cross_products(131, 512, 3);
  check_cross_products(1100, 530, 1);
}

TEST_CASE("cross_products with shared sums") {
  check_cross_products(1, 513, 1);
  check_cross_products(256, 520, 1);
  check_cross_products(257, 513, 3);
  check_cross_products(530, 545, 2);
  check_cross_products(700, 300, 40);
}

TEST_CASE("cross_products in floats has an exact diagonal, and knows its error") {
  Threads one;
  for (const double size : {1.0, 1e30, 1e-30}) {
    const RowMajor m = size * (random_matrix(3000, 40).array() + 1);
    const auto read = [&](Index /*part*/, const Output& to, Index first) {
      for (Index i = 0; i < to.rows; ++i) std::copy_n(&m(first + i, 0), to.cols, &to(i, 0));
      return Prefetcher();
    };
    const CrossProducts sums = cross_products(3000, 40, read, true, one.context);
    const RowMajor exact = product(m.transpose(), m);
    const RowMajor errors = sums.values.leftCols(40).array() / exact.array() - 1;
    CHECK(errors.diagonal().cwiseAbs().maxCoeff() < 1e-13);
    if (size == 1) {
      CHECK(errors.norm() / 40 / sums.error == doctest::Approx(1).epsilon(0.6));
    } else {
      CHECK_FALSE(sums.error < 0.1);
    }
  }
}

}  // namespace
}  // namespace ordinate::detail
