#include "kernels/elements.hpp"

#include <cstdint>
#include <cstring>

#include "system/message.hpp"

namespace ordinate::detail {
namespace {

template <class T, class To>
[[gnu::always_inline]] inline void read_run(To* __restrict to, const std::byte* __restrict from,
                                            Index step, Index count, const auto& map) {
#pragma GCC unroll 1
  for (Index i = 0; i < count; ++i) {
    T element;
    std::memcpy(&element, from + i * step * Index{sizeof(T)}, sizeof(T));
    to[i] = static_cast<To>(map(static_cast<double>(element)));
  }
}

template <class T, class To>
void read_rows(Strided<To> to, Source from, auto map) {
  // Runs of a fixed length become straight vector code, which matters in short rows. The last
  // overlaps the one before.
  constexpr Index run = 16;
  const Index whole = from.col_step == 1 ? round_down(to.cols, run) : 0;
  for (Index i = 0; i < to.rows; ++i) {
    To* row = to.data + i * to.row_stride;
    for (Index j = 0; j < whole; j += run) {
      read_run<T>(row + j, from.first + j * Index{sizeof(T)}, 1, run, map);
    }
    if (whole < to.cols && whole > 0) {
      const Index last = to.cols - run;
      read_run<T>(row + last, from.first + last * Index{sizeof(T)}, 1, run, map);
    } else if (whole == 0) {
      read_run<T>(row, from.first, from.col_step, to.cols, map);
    }
    from.first += from.row_step * Index{sizeof(T)};
    from.row_step += from.row_step_change;
  }
}

template <class T>
ElementReader reader() {
  return {.read = [](const Output& to,
                     const Source& from) { read_rows<T>(to, from, [](double x) { return x; }); },
          .read_squares =
              [](const Output& to, const Source& from, double shift) {
                read_rows<T>(to, from, [shift](double x) { return (x + shift) * (x + shift); });
              },
          .read_rough_squares =
              [](const Strided<float>& to, const Source& from, double shift, double offset) {
                read_rows<T>(to, from,
                             [=](double x) { return (x + shift) * (x + shift) - offset; });
              },
          .bytes = sizeof(T)};
}

}  // namespace

ElementReader ElementReader::of(ElementType type) {
  switch (type) {
    case ElementType::float64: return reader<double>();
    case ElementType::float32: return reader<float>();
    case ElementType::int8: return reader<std::int8_t>();
    case ElementType::int16: return reader<std::int16_t>();
    case ElementType::int32: return reader<std::int32_t>();
    case ElementType::int64: return reader<std::int64_t>();
    case ElementType::uint8: return reader<std::uint8_t>();
    case ElementType::uint16: return reader<std::uint16_t>();
    case ElementType::uint32: return reader<std::uint32_t>();
    case ElementType::uint64: return reader<std::uint64_t>();
  }
  refuse("unknown element type");
}

}  // namespace ordinate::detail
