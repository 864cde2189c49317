#include "solver/dense/reflectors.hpp"

#include "support/internals.hpp"
#include "support/reflections.hpp"

namespace ordinate::detail {
namespace {

// Of squared length 2, and 0 from `length` on.
RowMajor random_reflector(Index length, Index room) {
  RowMajor u = random_matrix(1, length);
  u *= std::sqrt(2 / u.squaredNorm());
  return enlarged(u, 1, room);
}

TEST_CASE("make_reflector maps a vector onto its first axis") {
  constexpr Index length = 3 * pad_width;
  for (Index head = 0; head + 1 < length; ++head) {
    CAPTURE(head);
    RowMajor u = random_matrix(1, length);
    RowMajor x = copy_of(u.transpose());
    std::fill_n(x.data(), head, 0.0);
    // The sign that avoids cancellation.
    RowMajor expected = filled(length, 1, 0);
    expected(head, 0) = -std::copysign(x.norm(), x(head, 0));

    CHECK(std::abs(make_reflector(u.data(), head, length) - expected(head, 0)) <= rounding(length));
    CHECK(std::abs(u.squaredNorm() - 2) <= rounding(length));
    reflect(x, u, 0);
    CHECK(difference(x, expected) <= rounding(length));
  }
}

TEST_CASE("make_reflector gives the identity if the tail is negligible") {
  for (const double tail : {0.0, 1e-170}) {
    RowMajor u = filled(1, pad_width, tail);
    u(0, 0) = 5;
    u(0, 1) = -3;
    CHECK(make_reflector(u.data(), 1, pad_width) == -3);
    CHECK(std::ranges::count(u.row(0), 0.0) == pad_width);
  }
}

TEST_CASE("RowReflectors applies its reflectors, last first") {
  Threads one;
  for (const Index offset : {Index{1}, bandwidth}) {
    for (const Index count : {Index{1}, group_size, group_size + 1, 2 * bandwidth + 3}) {
      for (Index width = lanes; width <= slab_width; width += lanes) {
        INFO(count, " at offset ", offset, " on ", width, " vectors");
        const Index n = offset + count + 1;
        PackedSymmetric matrix = packed(filled(n, n, 0));
        RowMajor slab = enlarged(random_matrix(n, width), padded(n), width);
        RowMajor expected = slab;
        for (Index i = count - 1; i >= 0; --i) {
          const RowMajor u = random_reflector(n - i - offset, n - i - offset);
          matrix.write_upper(i, i + offset, u);
          reflect(expected, u, i + offset);
        }
        RowReflectors(matrix, offset, one.context).apply(slab, one.context);
        CHECK(difference(slab, expected) <= rounding(n) * expected.norm());
      }
    }
  }
}

void check_band_reflectors(Index n, Index width) {
  INFO("size ", n, " on ", width, " vectors");
  Threads one;
  BandReflectors reflectors(n);
  RowMajor slab = enlarged(random_matrix(n, width), n + 2 * bandwidth, width);
  RowMajor expected = slab;
  for (Index sweep = round_up(n - 1, group_size) - 1; sweep >= 0; --sweep) {
    // Every sweep of a group takes as many steps as its first.
    for (Index step = 0; step < BandReflectors::steps(n, round_down(sweep, group_size)); ++step) {
      const Index first = sweep + 1 + step * bandwidth;
      const RowMajor u = first < n ? random_reflector(std::min(bandwidth, n - first), bandwidth)
                                   : filled(1, bandwidth, 0);
      reflectors.keep(sweep, step, u.data());
      reflect(expected, u, first);
    }
    if (sweep % group_size == 0) reflectors.finish_group(sweep);
  }
  reflectors.apply(slab, one.context);
  CHECK(difference(slab, expected) <= rounding(n) * expected.norm());
}

TEST_CASE("BandReflectors applies its sweeps, last first") {
  for (const Index n :
       {Index{2}, group_size + 2, bandwidth + 1, bandwidth + 2, 3 * bandwidth + 5}) {
    for (Index width = lanes; width <= slab_width; width += lanes) check_band_reflectors(n, width);
  }
}

}  // namespace
}  // namespace ordinate::detail
