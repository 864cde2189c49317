// From coordinates back to rows of the table.

#include "kernels/products.hpp"
#include "system/message.hpp"
#include "tables/standardised.hpp"

namespace ordinate::detail {
namespace {

// A panel of the axes stays in the second cache while the strips of a piece pass over it.
constexpr Index strip_rows = 48;
constexpr Index panel_cols = 384;

// With floats for the result, the products are in floats too.
template <class T>
void rebuild(const PcaModel& model, const MatrixView& coordinates, const Strided<T>& out,
             Context& context) {
  const Index k = coordinates.cols;
  const Index p = out.cols;
  const Index panels = (p + panel_cols - 1) / panel_cols;
  const Index stride = padded_stride<T>(std::min(p, panel_cols));
  const auto row_cost = static_cast<double>(p * (k + 10));
  RowMajorOf<T> axes(panels * k, stride);
  Array units(p);
  context.for_pieces(p, panel_cols, 10 * static_cast<double>(k), [&](Index left, Index width) {
    auto panel = axes.middleRows(left / panel_cols * k, k);
    panel.rightCols(stride - width).setZero();
    copy(Strided<T>(panel), Input(&model.loadings[left], k, width, p));
    for (Index j = left; j < left + width; ++j) units[j] = 1 / column_factor(model, j);
  });

  const RowReader reader(coordinates);
  const Index threads = context.threads_for(static_cast<double>(out.rows) * row_cost);
  const Index piece = std::clamp<Index>((out.rows + threads - 1) / threads, 1, 20 * strip_rows);
  Stage stage(context, "rebuilding", static_cast<double>(out.rows));
  context.for_pieces(out.rows, piece, row_cost, [&](Index first, Index count) {
    RowMajor given(count, k);
    reader.read(given, first, 0);
    const auto& scores = given.cast<T>().eval();
    if (!all_finite(scores)) refuse("the coordinates must be finite");
    RowMajor product(std::min(count, strip_rows), stride);
    for (Index left = 0; left < p; left += panel_cols) {
      const Index width = std::min(panel_cols, p - left);
      const Index room = padded_for<T>(width);
      for (Index top = 0; top < count; top += strip_rows) {
        const Index height = std::min(strip_rows, count - top);
        Prefetcher none;
        multiply(product.topLeftCorner(height, room), Update::assign,
                 scores.middleRows(top, height), axes.block(left / panel_cols * k, 0, k, room),
                 none, 0);
        for (Index i = 0; i < height; ++i) {
          auto row = array(&product(i, 0), width);
          row = array(&model.mean[left], width) + units.segment(left, width) * row;
        }
        deliver(out.block(first + top, left, height, width), product);
      }
    }
    stage.advance(static_cast<double>(count));
  });
  stage.finish();
}

// Returns the number of the table's columns.
Index check_coordinates(const PcaModel& model, const MatrixView& coordinates) {
  if (const Index axes = check_model(model); coordinates.cols < 1 || coordinates.cols > axes) {
    refuse("the coordinates must have 1 to ", axes, " columns, got ", coordinates.cols);
  }
  return std::ssize(model.mean);
}

template <class T>
void rebuild_rows(const PcaModel& model, const MatrixView& coordinates, Span<T> out,
                  Context& context) {
  const Index p = check_coordinates(model, coordinates);
  if (std::ssize(out) != coordinates.rows * p) {
    refuse("out must hold ", coordinates.rows, " x ", p, " values, not ", out.size());
  }
  rebuild(model, coordinates, Strided<T>(out.data(), coordinates.rows, p, p), context);
}

}  // namespace

Matrix inverse_transform(const PcaModel& model, const MatrixView& coordinates, Context& context) {
  const Index p = check_coordinates(model, coordinates);
  require_memory(sizeof(double) * static_cast<double>(coordinates.rows) * static_cast<double>(p),
                 "the table", "pass fewer rows at a time");
  Matrix table(coordinates.rows, p);
  rebuild(model, coordinates, columns_as_rows(table).transposed(), context);
  return table;
}

void inverse_transform(const PcaModel& model, const MatrixView& coordinates, Span<double> out,
                       Context& context) {
  rebuild_rows(model, coordinates, out, context);
}

void inverse_transform(const PcaModel& model, const MatrixView& coordinates, Span<float> out,
                       Context& context) {
  rebuild_rows(model, coordinates, out, context);
}

}  // namespace ordinate::detail
