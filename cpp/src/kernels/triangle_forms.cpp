#include "kernels/triangle_forms.hpp"

#include "kernels/reduce.hpp"

namespace ordinate::detail {
namespace {

// Each lane is one column of x, so a cell is read once for them all.
template <class T, Form Kind, Index Packets>
void add_tile(double* sums, const T* cells, const Rectangle& tile, const T* x, Index stride) {
  using Lanes = PacketOf<T>;
  constexpr Index width = lanes_of<T>;
  constexpr Index height = has_32_registers || Kind == Form::products ? 4 : 2;
  Lanes totals[Packets] = {};
  for (Index top = 0; top < tile.rows; top += height) {
    Lanes own[height][Packets];
    Lanes rows[height][Packets] = {};
    ORDINATE_UNROLL
    for (Index k = 0; k < height * Packets; ++k) {
      own[k / Packets][k % Packets] =
          load(x + (tile.row + top + k / Packets) * stride + k % Packets * width);
    }
    const T* others = x + tile.col * stride;
    for (Index j = 0; j < tile.cols; ++j, others += stride) {
      Lanes other[Packets];
      ORDINATE_UNROLL
      for (Index p = 0; p < Packets; ++p) other[p] = load(others + p * width);
      ORDINATE_UNROLL
      for (Index i = 0; i < height; ++i) {
        const Lanes cell = Eigen::internal::pset1<Lanes>(cells[(top + i) * Tile::stride + j]);
        ORDINATE_UNROLL
        for (Index p = 0; p < Packets; ++p) {
          if constexpr (Kind == Form::products) {
            rows[i][p] += cell * other[p];
          } else {
            rows[i][p] = add_where_equal(rows[i][p], cell, own[i][p], other[p]);
          }
        }
      }
    }
    ORDINATE_UNROLL
    for (Index k = 0; k < height * Packets; ++k) {
      const Lanes label = own[k / Packets][k % Packets];
      const Lanes sum = rows[k / Packets][k % Packets];
      if constexpr (Kind == Form::products) {
        totals[k % Packets] += sum * label;
      } else {
        const Lanes one = Eigen::internal::pset1<Lanes>(1);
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
Array triangle_forms(const Triangle& triangle, CellReader<T> read, Form form, Strided<const T> x,
                     Context& context) {
  const Shares shares = triangle.shares(static_cast<double>(20 + x.cols), context);
  Stage stage(context, "permuting");
  const Array total = reduce({std::ssize(shares), shares.threads}, context, [&](Index part) {
    Array sums = Array::Zero(padded_for<T>(x.cols));
    alignas(64) T cells[Tile::max_rows * Tile::stride];
    triangle.for_each_tile(shares, part, stage, [&](Tile& tile, const Rectangle& next) {
      read(cells, tile);
      triangle.prefetch(next);
      if (form == Form::products) {
        add_tile<T, Form::products>(sums.data(), cells, tile, x);
      } else {
        add_tile<T, Form::groups>(sums.data(), cells, tile, x);
      }
    });
    return sums;
  });
  stage.finish();
  return total.head(x.cols);
}

template Array triangle_forms(const Triangle&, CellReader<double>, Form, Input, Context&);
template Array triangle_forms(const Triangle&, CellReader<float>, Form, FloatInput, Context&);

}  // namespace ordinate::detail
