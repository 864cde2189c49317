#include "kernels/reduce.hpp"

#include <string>

#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

TEST_CASE("reduce adds the parts in order, however many threads take them") {
  Threads threads(4);
  const auto digit = [](Index part) { return std::to_string(part); };
  CHECK(reduce(1, threads.context, digit) == "0");
  for (const Index count : {1, 2, 4})
    CHECK(reduce({7, count}, threads.context, digit) == "0123456");
}

TEST_CASE("reduce_in_place leaves the sums in the first buffer") {
  Threads threads(3);
  for (const Index parts : {1, 2, 5}) {
    for (const Index length : {1, 8192, 8193, 40'001}) {
      INFO(parts, " parts of ", length);
      const RowMajor terms = random_integers(parts, length);
      RowMajor buffers = filled(parts, length, not_a_number);
      const auto buffer = [&](Index part) { return &buffers(part, 0); };
      reduce_in_place({parts, 3}, length, threads.context, buffer,
                      [&](Index part) { std::copy_n(&terms(part, 0), length, buffer(part)); });
      CHECK(difference(buffers.topRows(1), product(filled(1, parts, 1), terms)) == 0);
    }
  }
}

}  // namespace
}  // namespace ordinate::detail
