#include "kernels/triangle_forms.hpp"

#include "kernels/reduce.hpp"

namespace ordinate::detail {
namespace {

// With groups, each sum needs a second register, for its row's label.
template <Form Kind>
// NOLINTNEXTLINE(modernize-avoid-c-style-cast): it takes the substituted Kind for a cast.
constexpr Index height = (has_32_registers ? 8 : 4) / (Kind == Form::groups ? 2 : 1);

// A few rows' sums over a tile's columns. Each lane is one column of x, so a cell is read once for
// them all. Inlined, it would lose registers to its caller.
template <class T, Form Kind, Index Packets>
[[gnu::noinline]] void sum_rows(T* out, const T* cells, Index cols, const T* own, const T* others,
                                Index stride) {
  using Lanes = PacketOf<T>;
  constexpr Index width = lanes_of<T>;
  Lanes sums[height<Kind> * Packets] = {};
  for (Index j = 0; j < cols; ++j, others += stride) {
    ORDINATE_UNROLL
    for (Index k = 0; k < height<Kind> * Packets; ++k) {
      const auto cell = Eigen::internal::pset1<Lanes>(cells[k / Packets * Tile::stride + j]);
      const Lanes other = load(others + k % Packets * width);
      if constexpr (Kind == Form::products) {
        sums[k] += cell * other;
      } else {
        const Lanes label = load(own + k / Packets * stride + k % Packets * width);
        sums[k] = add_where_equal(sums[k], cell, label, other);
      }
    }
  }
  ORDINATE_UNROLL
  for (Index k = 0; k < height<Kind> * Packets; ++k) store(out + k * width, sums[k]);
}

template <class T, Form Kind, Index Packets>
void add_tile(double* sums, const T* cells, const Rectangle& tile, const T* x, Index stride) {
  using Lanes = PacketOf<T>;
  constexpr Index width = lanes_of<T>;
  Lanes totals[Packets] = {};
  alignas(64) T rows[height<Kind> * Packets * width];
  for (Index top = 0; top < tile.rows; top += height<Kind>) {
    const T* own = x + (tile.row + top) * stride;
    sum_rows<T, Kind, Packets>(rows, cells + top * Tile::stride, tile.cols, own,
                               x + tile.col * stride, stride);
    ORDINATE_UNROLL
    for (Index k = 0; k < height<Kind> * Packets; ++k) {
      const Lanes label = load(own + k / Packets * stride + k % Packets * width);
      const Lanes sum = load(rows + k * width);
      if constexpr (Kind == Form::products) {
        totals[k % Packets] += sum * label;
      } else {
        const auto one = Eigen::internal::pset1<Lanes>(1);
        totals[k % Packets] += sum / Eigen::internal::pfloor(Lanes(label > one ? label : one));
      }
    }
  }
  for (const Lanes total : totals) {
    for (const Packet part : as_doubles(total)) {
      store(sums, load(sums) + part);
      sums += lanes;
    }
  }
}

template <class T, Form Kind>
void add_tile(double* sums, const T* cells, const Rectangle& tile, const Strided<const T>& x) {
  constexpr Index packets = has_32_registers ? 3 : 2;
  constexpr Index step = packets * lanes_of<T>;
  Index col = 0;
  for (; col + step <= x.cols; col += step) {
    add_tile<T, Kind, packets>(sums + col, cells, tile, x.data + col, x.row_stride);
  }
  for (; col < x.cols; col += lanes_of<T>) {
    add_tile<T, Kind, 1>(sums + col, cells, tile, x.data + col, x.row_stride);
  }
}

}  // namespace

template <class T>
Array sum_over_tiles(const Triangle& triangle, const Shares& shares, CellReader<T> read,
                     Index count, TileAdder<T> add, Context& context) {
  Stage stage(context, "permuting");
  const Array total = reduce({std::ssize(shares), shares.threads}, context, [&](Index part) {
    Array sums = Array::Zero(padded_for<T>(count));
    alignas(64) T cells[Tile::max_rows * Tile::stride];
    triangle.for_each_tile(shares, part, stage, [&](Tile& tile, const Rectangle& next) {
      read(cells, tile);
      triangle.prefetch(next);
      add(sums.data(), cells, tile);
    });
    return sums;
  });
  stage.finish();
  return total.head(count);
}

template <class T>
Array triangle_forms(const Triangle& triangle, CellReader<T> read, Form form, Strided<const T> x,
                     Context& context) {
  const auto add = [&](double* sums, const T* cells, const Rectangle& tile) {
    if (form == Form::products) {
      add_tile<T, Form::products>(sums, cells, tile, x);
    } else {
      add_tile<T, Form::groups>(sums, cells, tile, x);
    }
  };
  const Shares shares = triangle.shares(static_cast<double>(20 + x.cols), context);
  return sum_over_tiles<T>(triangle, shares, read, x.cols, add, context);
}

template Array sum_over_tiles(const Triangle&, const Shares&, CellReader<float>, Index,
                              TileAdder<float>, Context&);
template Array triangle_forms(const Triangle&, CellReader<double>, Form, Input, Context&);
template Array triangle_forms(const Triangle&, CellReader<float>, Form, FloatInput, Context&);

}  // namespace ordinate::detail
