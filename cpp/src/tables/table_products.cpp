// Products of a stored table with blocks of vectors, and with itself.

#include <vector>

#include "kernels/cross_products.hpp"
#include "kernels/products.hpp"
#include "kernels/reduce.hpp"
#include "tables/sparse_products.hpp"

namespace ordinate::detail {
namespace {

// Copies as many of the block's columns as `out` has. One of the two has contiguous rows.
void deliver(const Output& out, const Input& block) {
  const Input wanted = block.block(0, 0, out.rows, out.cols);
  if (wanted.col_stride != 1) {
    transpose(out, wanted.transposed());
  } else if (out.col_stride == 1) {
    copy(out, wanted);
  } else {
    transpose(out.transposed(), wanted);
  }
}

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
Output room(RowMajor& scratch, Index rows, Index cols) {
  if (scratch.rows() < rows) resize(scratch, rows, cols);
  return scratch.topRows(rows);
}

// Each strip of the long side gives its own rows of the result.
void multiply_strips(const Standardised& table, const Input& x, const Output& out,
                     double* squared_norms, Context& context) {
  const Index parts = table.parts(static_cast<double>(x.cols), context);
  Stage stage(context, "projecting", static_cast<double>(table.long_side()));
  context.parallel_for(parts, [&](Index part) {
    RowMajor scratch;
    table.for_each_strip(part, parts, x.cols, stage,
                         [&](const Output& strip, Index row, Index col) {
                           table.read(strip, row, col);
                           const Input lengthwise = table.is_tall() ? strip : strip.transposed();
                           const Output product = room(scratch, lengthwise.rows, x.cols);
                           Prefetcher next = table.after(strip, row, col);
                           multiply(product, Update::assign, lengthwise, x, next, 1);
                           deliver(out.middle_rows(row + col, product.rows), product);
                           if (squared_norms == nullptr) return;
                           std::fill_n(squared_norms + row, strip.rows, 0.0);
                           add_squared_norms(strip, squared_norms + row);
                         });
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

// A sparse table takes one narrow block of vectors at a time.
void by_blocks(const Input& x, const Output& out, FunctionRef<RowMajor(Input)> product) {
  for (Index col = 0; col < out.cols; col += block_width) {
    deliver(out.block(0, col, out.rows, std::min(block_width, out.cols - col)),
            product(x.block(0, col, x.rows, block_width)));
  }
}

}  // namespace

void Standardised::multiply_rows(Input x, Output out, double* squared_norms,
                                 Context& context) const {
  if (reader.sparse() != nullptr) {
    const SparseProducts sparse(*this, context);
    by_blocks(x, out, [&](Input block) { return sparse.rows(block); });
    if (squared_norms != nullptr) sparse.squared_norms(squared_norms);
  } else if (is_tall()) {
    multiply_strips(*this, x, out, squared_norms, context);
  } else {
    // The last rows of the sums hold the squared norms.
    const Index n = rows();
    const auto add = [&](RowMajor& sums, const Output& strip, Index row, Index col,
                         RowMajor& /*scratch*/) {
      read(strip, row, col);
      Prefetcher next = after(strip, row, col);
      multiply(sums.topRows(n), Update::add, strip, x.middle_rows(col, strip.cols), next, 1);
      add_squared_norms(strip, &sums(n, 0));
    };
    const RowMajor sums = sum_over_strips(*this, n + 1 + n / x.cols, x.cols, context, add);
    deliver(out, sums);
    if (squared_norms != nullptr) std::copy_n(&sums(n, 0), n, squared_norms);
  }
}

void Standardised::multiply_columns(Input x, Output out, Context& context) const {
  if (reader.sparse() == nullptr) {
    multiply_strips(*this, x, out, nullptr, context);
    return;
  }
  const SparseProducts sparse(*this, context);
  by_blocks(x, out, [&](Input block) { return sparse.columns(block); });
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
  deliver(x.leftCols(count), other(0, rows(), scratch));
  RowMajor product = RowMajor::Zero(count, padded(cols()));
  multiply_columns(x, product.leftCols(cols()).transpose(), context);
  return product;
}

void Standardised::multiply_twice(Input x, Output y, Context& context) const {
  if (reader.sparse() != nullptr) {
    const SparseProducts sparse(*this, context);
    by_blocks(x, y, [&](Input block) { return sparse.twice(block); });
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

RowMajor Standardised::cross_products(const RowMajor& deflated, Context& context) const {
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
  return detail::cross_products(long_side(), short_side(), read_strip, context);
}

}  // namespace ordinate::detail
