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
  REQUIRE(parts == thread_count);
  std::vector<std::atomic<Index>> rows_of_part(parts);
  const auto read = [&](Index part, const Output& to, Index first) {
    rows_of_part.at(part) += to.rows;
    for (Index i = 0; i < to.rows; ++i) std::copy_n(&m(first + i, 0), cols, &to(i, 0));
    return Prefetcher();
  };
  const RowMajor sums = cross_products(rows, cols, read, threads.context);
  CHECK(difference(sums.leftCols(cols), product(m.transpose(), m)) == 0);
  for (const auto& count : rows_of_part) CHECK(count.load() > 0);
}

TEST_CASE("cross_products with private sums, up to 512 columns") {
  for (const Index rows : {1, 64, 65, 129}) {
    for (const Index cols : {1, 7, 8, 9, 24, 25, 32, 33, 64, 65})
      check_cross_products(rows, cols, 1);
  }
  check_cross_products(1001, 41, 3);
  check_cross_products(131, 512, 3);
}

TEST_CASE("cross_products with shared sums, beyond 512 columns") {
  check_cross_products(1, 513, 1);
  check_cross_products(256, 520, 1);
  check_cross_products(257, 513, 3);
  check_cross_products(530, 545, 2);
}

}  // namespace
}  // namespace ordinate::detail
