#include "kernels/range.hpp"

#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

TEST_CASE("scale_into_range leaves safe sizes alone") {
  for (const double size : {0.0, 1e-18, 1.0, 1e18}) CHECK(scale_into_range(size) == 1);
}

TEST_CASE("scale_into_range brings the others near 1, by a power of 16") {
  for (const double size : {0x1p-1022, 1e-200, 0x1p-60, 0x1p60, 1e200, 0x1.fp1023}) {
    CAPTURE(size);
    const double scale = scale_into_range(size);
    CHECK(std::fmod(std::log2(scale), 4) == 0);
    CHECK(size * scale > 1.0 / 16);
    CHECK(size * scale < 16);
  }
  CHECK(std::isfinite(scale_into_range(std::numeric_limits<double>::denorm_min())));
}

TEST_CASE("check_range refuses overflow and underflow") {
  CHECK_NOTHROW(check_range(0x1.fp1023, 0x1p-1022, "table"));
  CHECK_THROWS_WITH_AS(check_range(infinity, 1, "table"), doctest::Contains("too large"),
                       std::invalid_argument);
  CHECK_THROWS_WITH_AS(check_range(1, 0x1p-1023, "table"), doctest::Contains("too small"),
                       std::invalid_argument);
}

TEST_CASE("power_of_two_above") {
  CHECK(power_of_two_above(0) == 1);
  CHECK(power_of_two_above(0.3) == 0.5);
  CHECK(power_of_two_above(4) == 8);
  CHECK(std::isfinite(power_of_two_above(0x1.fp1023)));
}

}  // namespace
}  // namespace ordinate::detail
