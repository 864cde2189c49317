// The pass that sums a stored table's columns.

#include <vector>

#include "kernels/cross_products.hpp"
#include "kernels/products.hpp"
#include "kernels/reduce.hpp"
#include "tables/standardised.hpp"

namespace ordinate::detail {
namespace {

// Moments that values can be added to.
struct Tally : Moments {
  RowMajor scratch;

  using Moments::Moments;
  explicit Tally(const Standardised& table) : Moments(table.cols()) {
    if (!table.partner) return;
    with_partner = RowMajor::Zero(table.partner->count, padded(table.cols()));
    partner_sums = Array::Zero(table.partner->count);
  }

  // One value that stands for this much weight.
  void add(const Standardised& table, Index col, double value, double weight) {
    if (table.fills_missing && std::isnan(value)) {
      missing[col] += weight;
      return;
    }
    const double z = (value - table.centre[col]) * table.factor[col];
    sums[col] += weight * z;
    squares[col] += weight * z * z;
    if (weight == 0) return;
    lowest[col] = std::min(lowest[col], value);
    highest[col] = std::max(highest[col], value);
  }

  // The same for a strip of the table, which it leaves as `read_weighted` would.
  template <bool Plain>
  void add(const Standardised& table, const Output strip, Index row, Index col) {
    for (Index top = 0; top < strip.rows; top += 16) {
      for (Index j = 0; j < padded(strip.cols); j += lanes) {
        const Index at = col + j;
        const Packet centre = load(&table.centre[at]);
        const Packet factor = load(&table.factor[at]);
        Packet low = load(&lowest[at]);
        Packet high = load(&highest[at]);
        Packet sum{};
        Packet square{};
        Packet absent{};
        for (Index i = top; i < std::min(top + 16, strip.rows); ++i) {
          double* cells = strip.data + i * strip.row_stride + j;
          const Packet x = load(cells);
          const double root = Plain ? 1 : table.root_weight(row + i);
          Packet z = (x - centre) * factor * root;
          if (!Plain && table.fills_missing) {
            absent += is_nan(x) ? broadcast(root * root) : Packet{};
            z = is_nan(x) ? Packet{} : z;
          }
          if (root > 0) {
            low = minimum(low, x);
            high = maximum(high, x);
          }
          sum += z * root;
          square += z * z;
          store(cells, z);
        }
        store(&lowest[at], low);
        store(&highest[at], high);
        store(&sums[at], load(&sums[at]) + sum);
        store(&squares[at], load(&squares[at]) + square);
        if (!Plain) store(&missing[at], load(&missing[at]) + absent);
      }
    }
  }

  void read_and_add(const Standardised& table, const Output& strip, Index row, Index col,
                    Prefetcher& next, double share) {
    table.reader.read(strip, row, col);
    if (table.fills_missing || table.root_weights.size() > 0) {
      add<false>(table, strip, row, col);
    } else {
      add<true>(table, strip, row, col);
    }
    if (!table.partner) return;
    const Input other = table.partner->rows(row, strip.rows, scratch);
    const Index width = padded(strip.cols);
    multiply(with_partner.middleCols(col, width), Update::add, other.transposed(),
             strip.block(0, 0, strip.rows, width), next, share);
    for (Index i = 0; i < other.rows && col == 0; ++i)
      partner_sums += array(&other(i, 0), other.cols);
  }
};

Tally dense_moments(const Standardised& table, Context& context) {
  const Index parts = table.parts(10, context);
  Stage stage(context, "centring", static_cast<double>(table.long_side()));
  // The parts of a wide table have different columns, and can share one tally.
  Tally shared = table.is_tall() ? Tally() : Tally(table);
  Tally summed = reduce(parts, context, [&](Index part) {
    Tally own = table.is_tall() ? Tally(table) : Tally();
    table.for_each_strip(part, parts, 0, stage, [&](const Output& strip, Index row, Index col) {
      Prefetcher next = table.after(strip, row, col);
      (table.is_tall() ? own : shared).read_and_add(table, strip, row, col, next, 1);
    });
    return own;
  });
  stage.finish();
  return std::move(table.is_tall() ? summed : shared);
}

Tally moments_with_products(const Standardised& table, CrossProducts& products, Context& context) {
  const Index parts = cross_product_parts(table.rows(), table.cols(), context);
  std::vector<Tally> moments(parts, Tally(table));
  const auto read = [&](Index part, const Output& strip, Index row) {
    Prefetcher next = table.reader.after(strip, row, 0, true);
    moments[part].read_and_add(table, strip, row, 0, next, 0);
    return next;
  };
  products = cross_products(table.rows(), table.cols(), read, table.allows_floats, context);
  return sum_in_order(std::move(moments));
}

struct SparseTally : Tally {
  Eigen::Array2Xd stored;  // The weight of each column's entries, and how many of them have any.

  explicit SparseTally(Index cols = 0) : Tally(cols), stored(Eigen::Array2Xd::Zero(2, cols)) {}
  void operator+=(const SparseTally& other) {
    Tally::operator+=(other);
    stored += other.stored;
  }
};

SparseTally sparse_moments(const Standardised& table, const SparseSlices& slices,
                           Context& context) {
  constexpr double entry_cost = 60;
  // Slices that are columns have their own sums, and can all share one tally.
  const SparseSlices::Grid grid = slices.are_rows()
                                      ? slices.by_indices(entry_cost, 7 * sizeof(double), context)
                                      : slices.by_slices(entry_cost, context);
  Stage stage(context, "centring");
  std::vector<SparseTally> tallies(slices.are_rows() ? grid.groups : 1);
  context.parallel_for(std::ssize(tallies),
                       [&](Index i) { tallies[i] = SparseTally(table.cols()); });
  slices.for_cells(grid, context, [&](const SparseSlices::Cell& cell) {
    SparseTally& own = tallies[slices.are_rows() ? cell.group : 0];
    slices.for_each(cell, &context,
                    [&](Index i, const auto* at, const double* values, Index count) {
                      for (Index k = 0; k < count; ++k) {
                        const Index col = slices.are_rows() ? at[k] : i;
                        const double root = table.root_weight(slices.are_rows() ? i : at[k]);
                        own.add(table, col, values[k], root * root);
                        own.stored.col(col) += Eigen::Array2d(root * root, root > 0 ? 1 : 0);
                      }
                    });
  });
  SparseTally all = sum_in_order(std::move(tallies));
  stage.finish();
  const auto n = static_cast<double>(table.rows());
  const double weighted_rows = n - static_cast<double>((table.root_weights == 0).count());
  const double weight = table.root_weights.size() > 0 ? table.root_weights.square().sum() : n;
  context.for_pieces(table.cols(), 4096, entry_cost, [&](Index first, Index count) {
    for (Index j = first; j < first + count; ++j) {
      if (all.stored(1, j) < weighted_rows)
        all.add(table, j, 0, std::max(weight - all.stored(0, j), epsilon));
    }
  });
  return all;
}

}  // namespace

Moments Standardised::moments(CrossProducts* products, Context& context) const {
  if (products != nullptr) return moments_with_products(*this, *products, context);
  if (reader.sparse() != nullptr) return sparse_moments(*this, *reader.sparse(), context);
  return dense_moments(*this, context);
}

}  // namespace ordinate::detail
