// Products of a stored table with blocks of vectors, and with itself.

#include <optional>
#include <vector>

#include "kernels/cross_products.hpp"
#include "kernels/packed_block.hpp"
#include "kernels/reduce.hpp"
#include "tables/sparse_products.hpp"

namespace ordinate::detail {
namespace {

void add_squared_norms(const Input& strip, double* norms) {
  Index i = 0;
  for (; i + lanes <= strip.rows; i += lanes) {
    Packet sums[lanes] = {};
    for (Index j = 0; j < strip.cols; j += lanes) {
      ORDINATE_UNROLL
      for (Index k = 0; k < lanes; ++k) {
        const Packet values = load(strip.data + (i + k) * strip.row_stride + j);
        sums[k] += values * values;
      }
    }
    store(norms + i, load(norms + i) + sums_of(sums));
  }
  for (; i < strip.rows; ++i) norms[i] += dot(&strip(i, 0), &strip(i, 0), padded(strip.cols));
}

// The top of `scratch`, which grows to hold it.
template <class T>
Strided<T> room(RowMajorOf<T>& scratch, Index rows, Index cols) {
  if (scratch.rows() < rows) resize(scratch, rows, cols);
  return scratch.topRows(rows);
}

// Each strip of the long side gives its own rows of the result. Floats serve for a result in
// floats, if it is wide enough to fill their packets.
template <class T>
void multiply_strips(const Standardised& table, const Input& x, const Strided<T>& out,
                     double* squared_norms, Context& context) {
  const bool in_floats = std::same_as<T, float> && table.is_tall() && x.cols > lanes;
  const Index width = in_floats ? padded_for<float>(x.cols) : x.cols;
  RowMajorOf<float> float_x = RowMajorOf<float>::Zero(in_floats ? x.rows : 0, width);
  if (in_floats) copy(FloatOutput(float_x), x);
  std::optional<PackedBlock> packed_x;
  if (!in_floats && x.cols > 96 && table.long_side() > 1000) packed_x.emplace(x);
  const Index parts = table.free_parts(static_cast<double>(x.cols), context);
  Stage stage(context, "projecting", static_cast<double>(table.long_side()));
  context.parallel_for(parts, table.parts(static_cast<double>(x.cols), context), [&](Index part) {
    RowMajor scratch;
    RowMajorOf<float> rounded;
    const auto project = [&](const Output& strip, Index row, Index col) {
      table.read(strip, row, col);
      if (squared_norms != nullptr) {
        std::fill_n(squared_norms + row, strip.rows, 0.0);
        add_squared_norms(strip, squared_norms + row);
      }
      const Input lengthwise = table.is_tall() ? strip : strip.transposed();
      const Output product = room(scratch, lengthwise.rows, width);
      Prefetcher next = table.after(strip, row, col);
      if (in_floats) {
        const FloatOutput floats = room(rounded, strip.rows, padded_stride<float>(strip.cols));
        copy(floats, strip.block(0, 0, strip.rows, padded(strip.cols)));
        multiply(product, Update::assign, floats.block(0, 0, strip.rows, strip.cols), float_x, next,
                 1);
      } else if (packed_x) {
        packed_x->multiply(product, lengthwise, next);
      } else {
        multiply(product, Update::assign, lengthwise, x, next, 1);
      }
      deliver(out.middle_rows(row + col, product.rows), product);
    };
    table.for_each_strip(part, parts, x.cols, stage, project);
  });
  stage.finish();
}

// Every strip adds to the whole result: add(sums, strip, row, col, scratch).
RowMajor sum_over_strips(const Standardised& table, Index rows, Index cols, Context& context,
                         FunctionRef<void(RowMajor&, const Output&, Index, Index, RowMajor&)> add) {
  const Index parts = table.parts(2 * static_cast<double>(cols), context);
  Stage stage(context, "projecting", static_cast<double>(table.long_side()));
  RowMajor total = reduce(parts, context, [&](Index part) {
    RowMajor sums = RowMajor::Zero(rows, cols);
    RowMajor scratch;
    table.for_each_strip(part, parts, cols, stage, [&](const Output& strip, Index row, Index col) {
      add(sums, strip, row, col, scratch);
    });
    return sums;
  });
  stage.finish();
  return total;
}

template <class T>
void deliver_at(const Strided<T>& out, Index row, Index col, const Input& block) {
  if (col >= out.cols) return;
  deliver(out.block(row, col, block.rows, std::min(block.cols, out.cols - col)), block);
}

template <class T>
void multiply_rows_of(const Standardised& table, Input x, const Strided<T>& out,
                      double* squared_norms, Context& context) {
  // Dense products need whole packets, not whole cache lines.
  if (table.reader.sparse() == nullptr)
    x.cols = std::clamp(round_up(out.cols, lanes), lanes, x.cols);
  if (table.reader.sparse() != nullptr) {
    const SparseProducts sparse(table, context);
    sparse.rows(
        x, [&](Index row, Index col, const Input& block) { deliver_at(out, row, col, block); });
    if (squared_norms != nullptr) sparse.squared_norms(squared_norms);
  } else if (table.is_tall()) {
    multiply_strips(table, x, out, squared_norms, context);
  } else {
    // The last rows of the sums hold the squared norms.
    const Index n = table.rows();
    const auto add = [&](RowMajor& sums, const Output& strip, Index row, Index col,
                         RowMajor& /*scratch*/) {
      table.read(strip, row, col);
      Prefetcher next = table.after(strip, row, col);
      multiply(sums.topRows(n), Update::add, strip, x.middle_rows(col, strip.cols), next, 1);
      add_squared_norms(strip, &sums(n, 0));
    };
    const RowMajor sums = sum_over_strips(table, n + 1 + n / x.cols, x.cols, context, add);
    deliver(out, sums);
    if (squared_norms != nullptr) std::copy_n(&sums(n, 0), n, squared_norms);
  }
}

}  // namespace

void Standardised::multiply_rows(Input x, Output out, double* squared_norms,
                                 Context& context) const {
  multiply_rows_of(*this, x, out, squared_norms, context);
}

void Standardised::multiply_rows(Input x, FloatOutput out, double* squared_norms,
                                 Context& context) const {
  multiply_rows_of(*this, x, out, squared_norms, context);
}

void Standardised::multiply_columns(Input x, Output out, Context& context) const {
  if (reader.sparse() == nullptr) {
    multiply_strips(*this, x, out, nullptr, context);
    return;
  }
  SparseProducts(*this, context).columns(x, [&](Index row, Index col, const Input& block) {
    deliver_at(out, row, col, block);
  });
}

RowMajor Standardised::products_with(Index count, OtherRows other, Context& context) const {
  if (is_tall() && reader.sparse() == nullptr) {
    const auto add = [&](RowMajor& sums, const Output& strip, Index row, Index col,
                         RowMajor& scratch) {
      read(strip, row, col);
      Prefetcher next = after(strip, row, col);
      multiply(sums, Update::add, other(row, strip.rows, scratch).transposed(),
               strip.block(0, 0, strip.rows, sums.cols()), next, 1);
    };
    return sum_over_strips(*this, count, padded(cols()), context, add);
  }
  RowMajor scratch;
  RowMajor x = RowMajor::Zero(rows(), padded(count));
  deliver<double>(x.leftCols(count), other(0, rows(), scratch));
  RowMajor product = RowMajor::Zero(count, padded(cols()));
  multiply_columns(x, product.leftCols(cols()).transpose(), context);
  return product;
}

void Standardised::multiply_twice(Input x, Output y, Context& context) const {
  if (reader.sparse() != nullptr) {
    SparseProducts(*this, context).twice(x, y);
    return;
  }
  const auto add = [&](RowMajor& sums, const Output& strip, Index row, Index col,
                       RowMajor& scratch) {
    read_weighted(strip, row, col);
    const Input lengthwise = is_tall() ? strip : strip.transposed();
    const Output product = room(scratch, lengthwise.rows, x.cols);
    Prefetcher next = after(strip, row, col);
    multiply(product, Update::assign, lengthwise, x, next, 0.5);
    multiply(sums, Update::add, lengthwise.transposed(), product, next, 0.5);
  };
  copy(y, sum_over_strips(*this, x.rows, x.cols, context, add));
}

CrossProducts Standardised::cross_products(const RowMajor& deflated, Context& context) const {
  if (deflated.size() == 0 && forms_sparsely()) {
    return {.values = SparseProducts(*this, context).cross_products()};
  }
  RowMajor directions = RowMajor::Zero(deflated.cols(), padded_stride(short_side()));
  transpose(directions, deflated);
  std::vector<RowMajor> scratch(cross_product_parts(long_side(), short_side(), context));
  const auto read_strip = [&](Index part, const Output& to, Index first) {
    if (is_tall()) {
      read_weighted(to, first, 0);
    } else {
      RowMajor& columns = scratch[part];
      if (columns.cols() < padded(to.rows))
        resize(columns, short_side(), padded_stride(to.rows)).setZero();
      read_weighted(columns.leftCols(to.rows), 0, first);
      transpose(to, columns.leftCols(to.rows));
    }
    const Prefetcher next = is_tall() ? after(to, first, 0) : after(to.transposed(), 0, first);
    if (deflated.size() == 0) return next;
    RowMajor along(to.rows, deflated.cols());
    multiply(along, Update::assign, to, deflated);
    multiply(to.block(0, 0, to.rows, padded(short_side())), Update::subtract, along,
             directions.leftCols(padded(short_side())));
    return next;
  };
  return detail::cross_products(long_side(), short_side(), read_strip, allows_floats, context);
}

}  // namespace ordinate::detail
