#include "kernels/elements.hpp"

#include <cstdint>
#include <cstring>

#include "support/internals.hpp"

namespace ordinate::detail {
namespace {

template <class T>
void check_reads_type() {
  const ElementType type = element_type_of<T>();
  CAPTURE(type);
  const T values[] = {std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max(), 3};
  alignas(T) std::byte misaligned[1 + sizeof(values)];
  std::memcpy(misaligned + 1, values, sizeof(values));
  const ElementReader reader = ElementReader::of(type);
  double read[3];
  reader.read({read, 1, 3, 0}, {.first = misaligned + 1});
  CHECK(reader.bytes == sizeof(T));
  for (int i = 0; i < 3; ++i) CHECK(read[i] == static_cast<double>(values[i]));
}

template <class... Types>
void check_reads_types() {
  (check_reads_type<Types>(), ...);
}

TEST_CASE("ElementReader reads the extremes of each type, at any alignment") {
  check_reads_types<double, float, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
                    std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>();
}

TEST_CASE("ElementReader follows the steps, for values and for shifted squares") {
  const RowMajor stored = random_integers(1, 400);
  const ElementReader reader = ElementReader::of(ElementType::float64);
  constexpr Index row_starts[] = {100, 150, 199, 247};
  for (const Index step : {1, 3, -2}) {
    for (const Index cols : {1, 15, 16, 17, 32, 47}) {
      INFO(cols, " columns at steps of ", step);
      const Source source{.first = reinterpret_cast<const std::byte*>(&stored(0, 100)),
                          .col_step = step,
                          .row_step = 50,
                          .row_step_change = -1};
      RowMajor expected = filled(4, cols + 1, 0);
      RowMajor expected_squares = expected;
      RowMajor values = expected;
      RowMajor squares = expected;
      for (Index i = 0; i < 4; ++i) {
        for (Index j = 0; j < cols; ++j) {
          expected(i, j) = stored(0, row_starts[i] + j * step);
          expected_squares(i, j) = (expected(i, j) + 0.5) * (expected(i, j) + 0.5);
        }
      }
      reader.read(values.leftCols(cols), source);
      reader.read_squares(squares.leftCols(cols), source, 0.5);
      CHECK(difference(values, expected) == 0);
      CHECK(difference(squares, expected_squares) == 0);
    }
  }
}

TEST_CASE("RowReader reads a block of a view in either order") {
  const RowMajor stored = random_matrix(30, 30);
  for (const Input a : {Input(stored), Input(stored).transposed()}) {
    const RowReader reader(MatrixView(a.data, a.rows, a.cols, a.row_stride, a.col_stride));
    RowMajor block(5, 19);
    reader.read(block, 2, 11);
    CHECK(difference(block, a.block(2, 11, 5, 19)) == 0);
    CHECK(reader(29, 3) == a(29, 3));
  }
}

}  // namespace
}  // namespace ordinate::detail
