#include "tables/sparse_products.hpp"

#include "kernels/products.hpp"
#include "kernels/reduce.hpp"

namespace ordinate::detail {
namespace {

constexpr Index packets = block_width / lanes;
constexpr Index strip_height = 256;
// In multiply-adds.
constexpr double entry_cost = 40;
constexpr double row_cost = 100;

// One row of a narrow block.
struct Line {
  Packet values[packets] = {};

  ORDINATE_INLINE void add(double factor, const double* row) {
    for (Index p = 0; p < packets; ++p) values[p] += factor * load(row + p * lanes);
  }
  ORDINATE_INLINE void add(double factor, const Line& other) {
    for (Index p = 0; p < packets; ++p) values[p] += factor * other.values[p];
  }
  ORDINATE_INLINE void add_to(double* row, double factor) const {
    for (Index p = 0; p < packets; ++p) {
      store(row + p * lanes, load(row + p * lanes) + factor * values[p]);
    }
  }
  ORDINATE_INLINE void write(double* row, double factor = 1) const {
    for (Index p = 0; p < packets; ++p) store(row + p * lanes, factor * values[p]);
  }
  [[nodiscard]] RowMajor as_matrix() const {
    RowMajor row(1, block_width);
    write(row.data());
    return row;
  }
};

[[gnu::always_inline]] inline Line gathered(const double* x, const auto* at, const double* values,
                                            Index count) {
  constexpr Index chains = packets == 4 ? 2 : 4;
  Line sums[chains];
  Index k = 0;
  for (; k + chains <= count; k += chains) {
    ORDINATE_UNROLL
    for (Index c = 0; c < chains; ++c) sums[c].add(values[k + c], x + at[k + c] * block_width);
  }
  for (; k < count; ++k) sums[0].add(values[k], x + at[k] * block_width);
  ORDINATE_UNROLL
  for (Index c = 1; c < chains; ++c) sums[0].add(1, sums[c]);
  return sums[0];
}

[[gnu::always_inline]] inline void spread(const Line& line, double* y, const auto* at,
                                          const double* values, Index count) {
  for (Index k = 0; k < count; ++k) line.add_to(y + at[k] * block_width, values[k]);
}

}  // namespace

SparseProducts::SparseProducts(const Standardised& table, Context& context)
    : table_(table),
      slices_(*table.reader.sparse()),
      context_(context),
      shifts_(table.centre.data()),
      entries_change_(table.fills_missing) {
  const auto& full = slices_.full_columns();
  if (std::memchr(full.data(), 1, full.size()) == nullptr) return;
  outside_ = full.select(0.0, table.centre.head(table.cols()));
  shifts_ = outside_.data();
  entries_change_ = true;
}

// Visits the slices of S.
void SparseProducts::for_entries(const Cell& cell, const auto& visit) const {
  std::vector<double> changed;
  slices_.for_each(
      cell, &context_, [&](Index i, const auto* at, const double* values, Index count) {
        if (entries_change_) {
          changed.resize(std::max(std::ssize(changed), count));
          for (Index k = 0; k < count; ++k) {
            const Index col = slices_.are_rows() ? at[k] : i;
            const bool filled = table_.fills_missing && std::isnan(values[k]);
            changed[k] = filled ? shifts_[col] : values[k] - (table_.centre[col] - shifts_[col]);
          }
          values = changed.data();
        }
        visit(i, at, values, count);
      });
}

SparseProducts::Side SparseProducts::row_side(bool weighted) const {
  const bool has_weights = weighted && table_.root_weights.size() > 0;
  return {.size = table_.rows(),
          .has_slices = slices_.are_rows(),
          .shifts = nullptr,
          .scales = has_weights ? table_.root_weights.data() : nullptr};
}

SparseProducts::Side SparseProducts::column_side() const {
  return {.size = table_.cols(),
          .has_slices = !slices_.are_rows(),
          .shifts = shifts_,
          .scales = table_.factor.data()};
}

std::pair<SparseProducts::Side, SparseProducts::Side> SparseProducts::long_and_short_sides() const {
  if (table_.is_tall()) return {row_side(true), column_side()};
  return {column_side(), row_side(true)};
}

SparseProducts::Scaled SparseProducts::scaled(const Side& side, Input x) const {
  RowMajor block = workspace(side.size, block_width);
  const Index parts = context_.threads_for(row_cost * static_cast<double>(side.size));
  RowMajor sums = reduce(parts, context_, [&](Index part) {
    const auto [begin, end] = share(side.size, part, parts);
    Line total;
    for (Index i = begin; i < end; ++i) {
      Line line;
      line.add(side.scale(i), &x(i, 0));
      line.write(&block(i, 0));
      total.add(side.shift(i), line);
    }
    return total.as_matrix();
  });
  return {.block = std::move(block), .sums = std::move(sums)};
}

// From rows of S x to those of the product.
void SparseProducts::finish(const Side& side, const RowMajor& sums, Index row, Output strip,
                            StripSink sink) {
  for (Index i = 0; i < strip.rows; ++i) {
    Line line;
    line.add(1, &strip(i, 0));
    line.add(-side.shift(row + i), sums.data());
    line.write(&strip(i, 0), side.scale(row + i));
  }
  sink(row, strip);
}

// add(cell, y) adds to the rows of y in the cell's range, and returns its part of the sums.
void SparseProducts::scatter(const SparseSlices::Grid& grid, const Side& to,
                             FunctionRef<RowMajor(const Cell&, double*)> add,
                             StripSink sink) const {
  RowMajor partial = workspace(grid.groups * to.size, block_width);
  std::vector<RowMajor> parts(grid.groups);
  slices_.for_cells(grid, context_, [&](const Cell& cell) {
    auto y = partial.middleRows(cell.group * to.size, to.size);
    y.middleRows(cell.low, cell.high - cell.low).setZero();
    RowMajor part = add(cell, y.data());
    if (cell.low == 0 && cell.high > 0) parts[cell.group] = std::move(part);
  });
  const RowMajor sums = sum_in_order(std::move(parts));
  const double cost = row_cost * static_cast<double>(grid.groups);
  context_.for_pieces(to.size, strip_height, cost, [&](Index row, Index count) {
    auto strip = partial.middleRows(row, count);
    for (Index group = 1; group < grid.groups; ++group) {
      strip += partial.middleRows(group * to.size + row, count);
    }
    finish(to, sums, row, strip, sink);
  });
}

void SparseProducts::product(const Side& from, Input x, const Side& to, StripSink sink) const {
  if (from.has_slices) {
    const auto add = [&](const Cell& cell, double* y) {
      Line total;
      for_entries(cell, [&](Index i, const auto* at, const double* values, Index count) {
        Line line;
        line.add(from.scale(i), &x(i, 0));
        total.add(from.shift(i), line);
        spread(line, y, at, values, count);
      });
      return total.as_matrix();
    };
    scatter(slices_.by_indices(entry_cost, sizeof(Line), context_), to, add, sink);
    return;
  }
  const Scaled in = scaled(from, x);
  const double* block = in.block.data();
  slices_.for_cells(slices_.by_slices(entry_cost, context_), context_, [&](const Cell& cell) {
    RowMajor strip(std::min(strip_height, cell.end - cell.first), block_width);
    for_entries(cell, [&](Index i, const auto* at, const double* values, Index count) {
      const Index place = (i - cell.first) % strip_height;
      gathered(block, at, values, count).write(strip.data() + place * block_width);
      if (place + 1 < strip_height && i + 1 < cell.end) return;
      finish(to, in.sums, i - place, strip.topRows(place + 1), sink);
    });
  });
}

void SparseProducts::rows(Input x, Sink sink) const {
  for (Index col = 0; col < x.cols; col += block_width) {
    product(column_side(), x.block(0, col, x.rows, block_width), row_side(false),
            [&](Index row, const Input& strip) { sink(row, col, strip); });
  }
}

void SparseProducts::columns(Input x, Sink sink) const {
  for (Index col = 0; col < x.cols; col += block_width) {
    product(row_side(false), x.block(0, col, x.rows, block_width), column_side(),
            [&](Index row, const Input& strip) { sink(row, col, strip); });
  }
}

void SparseProducts::twice(Input x, Output y) const {
  const auto sides = long_and_short_sides();
  const Side& along = sides.first;
  const Side& across = sides.second;
  const SparseSlices::Grid grid = slices_.by_indices(2 * entry_cost, sizeof(Line), context_);
  for (Index col = 0; col < x.cols; col += block_width) {
    const Input block = x.block(0, col, x.rows, block_width);
    const auto into_y = [&](Index row, const Input& strip) {
      copy(y.block(row, col, strip.rows, block_width), strip);
    };
    if (!along.has_slices || grid.ranges > 1) {
      RowMajor middle = workspace(along.size, block_width);
      product(across, block, along, [&](Index row, const Input& strip) {
        copy(middle.middleRows(row, strip.rows), strip);
      });
      product(along, middle, across, into_y);
      continue;
    }
    // Each slice serves both products while it is at hand.
    const Scaled in = scaled(across, block);
    const auto add = [&](const Cell& cell, double* sums) {
      Line total;
      for_entries(cell, [&](Index i, const auto* at, const double* values, Index count) {
        Line middle = gathered(in.block.data(), at, values, count);
        middle.add(-along.shift(i), in.sums.data());
        Line line;
        line.add(along.scale(i) * along.scale(i), middle);
        total.add(along.shift(i), line);
        spread(line, sums, at, values, count);
      });
      return total.as_matrix();
    };
    scatter(grid, across, add, into_y);
  }
}

// With weights w and shifts a along the table, and shifts b across it, that is
// S^T w S - b u^T - u b^T + (a^T w a) b b^T, where u = S^T w a.
RowMajor SparseProducts::cross_products() const {
  const auto sides = long_and_short_sides();
  const Side& along = sides.first;
  const Side& across = sides.second;
  const Index size = across.size;
  const double pairs_each = slices_.pairs() / static_cast<double>(slices_.entries() + 1);
  const SparseSlices::Grid grid =
      slices_.by_indices(entry_cost * (1 + pairs_each), 8 * size, context_);
  Stage stage(context_, "covariances");
  std::vector<RowMajor> partial(grid.groups);
  for (RowMajor& sums : partial) sums = workspace(size, padded_stride(size));
  RowMajor u = RowMajor::Zero(grid.groups, padded_stride(size + 1));  // And then a^T w a.
  slices_.for_cells(grid, context_, [&](const Cell& cell) {
    const Output sums = partial[cell.group];
    partial[cell.group].middleRows(cell.low, cell.high - cell.low).setZero();
    double* own_u = &u(cell.group, 0);
    double of_shifts = 0;
    const Cell whole{.first = cell.first, .end = cell.end, .low = 0, .high = size};
    for_entries(whole, [&](Index i, const auto* at, const double* values, Index count) {
      const double scale = along.scale(i);
      const double shift = scale * along.shift(i);
      of_shifts += shift * shift;
      Index k = cell.low == 0 ? 0 : std::lower_bound(at, at + count, cell.low) - at;
      for (; k < count && at[k] < cell.high; ++k) {
        // Scaled first, since the squares of the entries may be beyond a double.
        const double value = scale * values[k] * across.scale(at[k]);
        double* row = &sums(at[k], 0);
        own_u[at[k]] += shift * value;
        for (Index l = k; l < count; ++l) row[at[l]] += (value * scale) * values[l];
      }
    });
    if (cell.low == 0 && cell.high > 0) own_u[size] = of_shifts;
  });
  RowMajor& products = partial[0];
  sum_buffers(grid.groups, products.size(), context_, [&](Index g) { return partial[g].data(); });
  const Array sums = u.colwise().sum();
  Array scales(size);
  Array shifts(size);
  for (Index j = 0; j < size; ++j) shifts[j] = (scales[j] = across.scale(j)) * across.shift(j);
  const Array raw = products.diagonal().array() * scales;
  context_.for_pieces(size, 32, 5 * static_cast<double>(size), [&](Index top, Index count) {
    for (Index i = top; i < top + count; ++i) {
      auto row = array(&products(i, i), size - i);
      row = row * scales.tail(size - i) - shifts[i] * sums.segment(i, size - i) +
            (sums[size] * shifts[i] - sums[i]) * shifts.tail(size - i);
    }
  });
  mirror_upper(products, context_);
  std::vector<Index> cancelled;
  for (Index j = 0; j < size; ++j) {
    if (16 * products(j, j) < raw[j] + sums[size] * shifts[j] * shifts[j]) cancelled.push_back(j);
  }
  repair(products, cancelled);
  stage.finish();
  return std::move(products);
}

// A column that is nearly full has lost digits to its mean, and is multiplied out instead.
void SparseProducts::repair(RowMajor& products, const std::vector<Index>& lines) const {
  const Index size = products.rows();
  for (Index first = 0; first < std::ssize(lines); first += block_width) {
    const auto some =
        std::span(lines).subspan(first, std::min(block_width, std::ssize(lines) - first));
    RowMajor block = RowMajor::Zero(size, block_width);
    for (Index k = 0; k < std::ssize(some); ++k) block(some[k], k) = 1;
    twice(block, block);
    for (Index k = 0; k < std::ssize(some); ++k) {
      products.col(some[k]) = block.col(k);
      products.row(some[k]).head(size) = block.col(k);
    }
  }
}

// An empty row's sum of squares, and then what each entry changes in it.
void SparseProducts::squared_norms(double* out) const {
  const Index n = table_.rows();
  const double* factor = table_.factor.data();
  const auto change = [=, this](double value, Index col) {
    return (value * factor[col]) * ((value - 2 * shifts_[col]) * factor[col]);
  };
  const double empty_row =
      (array(shifts_, table_.cols()) * table_.factor.head(table_.cols())).square().sum();
  if (slices_.are_rows()) {
    slices_.for_cells(slices_.by_slices(entry_cost, context_), context_, [&](const Cell& cell) {
      for_entries(cell, [&](Index i, const auto* at, const double* values, Index count) {
        double sum = 0;
        for (Index k = 0; k < count; ++k) sum += change(values[k], at[k]);
        out[i] = sum;
      });
    });
  } else {
    const SparseSlices::Grid grid = slices_.by_indices(entry_cost, sizeof(double), context_);
    RowMajor others = workspace(grid.groups - 1, n);
    const auto buffer = [&](Index group) { return group == 0 ? out : &others(group - 1, 0); };
    slices_.for_cells(grid, context_, [&](const Cell& cell) {
      double* sums = buffer(cell.group);
      std::fill(sums + cell.low, sums + cell.high, 0.0);
      for_entries(cell, [&](Index j, const auto* at, const double* values, Index count) {
        for (Index k = 0; k < count; ++k) sums[at[k]] += change(values[k], j);
      });
    });
    sum_buffers(grid.groups, n, context_, buffer);
  }
  context_.for_pieces(n, 4096, 10, [&](Index first, Index count) {
    RowMajor row;
    for (Index i = first; i < first + count; ++i) {
      out[i] += empty_row;
      if (out[i] >= 1e-4 * empty_row) continue;
      // Near the centre that has cancelled, and the row is summed in full.
      if (row.size() == 0) row = RowMajor::Zero(1, padded(table_.cols()));
      table_.read(row.leftCols(table_.cols()), i, 0);
      out[i] = row.squaredNorm();
      context_.checkpoint();
    }
  });
}

}  // namespace ordinate::detail
