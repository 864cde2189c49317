#include "kernels/simd.hpp"

#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

TEST_CASE("lengths round to whole cache lines") {
  CHECK(round_up(0, 3) == 0);
  CHECK(round_up(7, 3) == 9);
  CHECK(round_down(8, 3) == 6);
  CHECK(padded(pad_width) == pad_width);
  CHECK(padded(pad_width + 1) == 2 * pad_width);
  CHECK(padded_stride(pad_width + 1) == 3 * pad_width);
  CHECK(padded_stride(3 * pad_width) == 3 * pad_width);
}

TEST_CASE("shares are even, start on cache lines and cover the whole") {
  for (const Index total : {0, 1, 8, 9, 100, 1001}) {
    for (const Index parts : {1, 2, 7}) {
      INFO(total, " in ", parts);
      Index reached = 0;
      for (Index part = 0; part < parts; ++part) {
        const auto [begin, end] = share(total, part, parts);
        CHECK(begin == reached);
        CHECK((begin == total || begin % pad_width == 0));
        CHECK(std::abs(end - begin - total / parts) <= pad_width);
        reached = end;
      }
      CHECK(reached == total);
    }
  }
}

// A lane cannot bind to a reference, so a unary plus copies it.
TEST_CASE("packets agree with scalar arithmetic, lane by lane") {
  const RowMajor values = random_integers(1, 2 * lanes + 1);
  const double* a = values.data() + 1;
  const double* b = a + lanes;
  const Packet gaps = broadcast(not_a_number);
  double stored[lanes];
  store(stored, load(a));
  for (Index i = 0; i < lanes; ++i) {
    CHECK(stored[i] == a[i]);
    CHECK(+load_first(a, lanes - 1)[i] == (i < lanes - 1 ? a[i] : 0));
    CHECK(+minimum(load(a), load(b))[i] == std::min(a[i], b[i]));
    CHECK(+maximum(load(a), load(b))[i] == std::max(a[i], b[i]));
    CHECK(+square_root(magnitude(load(a)))[i] == std::sqrt(std::abs(a[i])));
    CHECK(+minimum(load(a), gaps)[i] == a[i]);
    CHECK(+maximum(load(a), gaps)[i] == a[i]);
    CHECK(+is_nan(gaps)[i] != 0);
    CHECK(+is_nan(broadcast(infinity))[i] == 0);
  }
}

TEST_CASE("packets are reduced and transposed") {
  const RowMajor a = random_integers(lanes, lanes + 1);
  const RowMajor sums = product(a.leftCols(lanes), filled(lanes, 1, 1));
  const auto turned = load_transposed(a.data(), lanes + 1);
  Packet rows[lanes];
  for (Index i = 0; i < lanes; ++i) rows[i] = load(&a(i, 0));
  for (Index i = 0; i < lanes; ++i) {
    CHECK(sum_of(rows[i]) == sums(i, 0));
    CHECK(+sums_of(rows)[i] == sums(i, 0));
    CHECK(min_of(rows[i]) == std::ranges::min(std::span(&a(i, 0), lanes)));
    CHECK(max_of(rows[i]) == std::ranges::max(std::span(&a(i, 0), lanes)));
    for (Index j = 0; j < lanes; ++j) CHECK(+turned.packet[j][i] == a(i, j));
  }
}

}  // namespace
}  // namespace ordinate::detail
