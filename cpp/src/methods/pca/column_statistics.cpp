// Moments are summed about a guess at the mean, and then moved to the true one. That loses nothing
// unless the guess was many standard deviations off; then the pass is made again.

#include "methods/pca/column_statistics.hpp"

#include <vector>

#include "kernels/cross_products.hpp"
#include "ordinate/errors.hpp"

namespace ordinate::detail {
namespace {

constexpr int max_passes = 4;

// Weighted sums of Z, and the extremes of X among rows of positive weight.
struct Moments {
  Vector sums;
  Vector squares;
  Vector missing;  // Their weight.
  Vector lowest;
  Vector highest;

  explicit Moments(Index cols)
      : sums(Vector::Zero(padded(cols))),
        squares(sums),
        missing(sums),
        lowest(sums + infinity),
        highest(sums - infinity) {}

  static Moments merged(std::vector<Moments> parts) {
    Moments& all = parts[0];
    for (const Moments& part : std::span(parts).subspan(1)) {
      all.sums += part.sums;
      all.squares += part.squares;
      all.missing += part.missing;
      all.lowest = all.lowest.min(part.lowest);
      all.highest = all.highest.max(part.highest);
    }
    return std::move(all);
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

  void read_and_add(const Standardised& table, const Output& strip, Index row, Index col) {
    table.reader.read(strip, row, col);
    if (table.fills_missing || table.root_weights.size() > 0) {
      add<false>(table, strip, row, col);
    } else {
      add<true>(table, strip, row, col);
    }
  }
};

Moments dense_moments(const Standardised& table, Context& context) {
  const Index parts = table.parts(10, context);
  // The parts of a wide table have different columns, and can share one set of sums.
  std::vector<Moments> moments(table.is_tall() ? parts : 1, Moments(table.cols()));
  Stage stage(context, "centring", static_cast<double>(table.long_side()));
  context.parallel_for(parts, [&](Index part) {
    table.for_each_strip(part, parts, 0, stage, [&](const Output& strip, Index row, Index col) {
      moments[table.is_tall() ? part : 0].read_and_add(table, strip, row, col);
    });
  });
  stage.finish();
  return Moments::merged(std::move(moments));
}

Moments moments_with_products(const Standardised& table, Rows& products, Context& context) {
  const Index parts = cross_product_parts(table.rows(), table.cols(), context);
  std::vector<Moments> moments(parts, Moments(table.cols()));
  const auto read = [&](Index part, const Output& strip, Index row) {
    moments[part].read_and_add(table, strip, row, 0);
    return table.reader.after(strip, row, 0, true);
  };
  products = cross_products(table.rows(), table.cols(), read, context);
  return Moments::merged(std::move(moments));
}

Moments sparse_moments(const Standardised& table, const SparseLines& lines, Context& context) {
  const Index parts = context.threads_for(40 * static_cast<double>(lines.entries()));
  std::vector<Moments> moments(parts, Moments(table.cols()));
  // The weight of each column's stored entries, and how many of them have any.
  std::vector<Eigen::Array2Xd> stored(parts, Eigen::Array2Xd::Zero(2, table.cols()));
  Stage stage(context, "centring");
  context.parallel_for(parts, [&](Index part) {
    lines.for_lines(part, parts, context, [&](Index i) {
      lines.for_runs(i, 0, lines.length(), [&](const auto* indices, double* values, Index count) {
        for (Index k = 0; k < count; ++k) {
          const Index col = lines.are_rows() ? indices[k] : i;
          const double root = table.root_weight(lines.are_rows() ? i : indices[k]);
          moments[part].add(table, col, values[k], root * root);
          stored[part].col(col) += Eigen::Array2d(root * root, root > 0 ? 1 : 0);
        }
      });
    });
  });
  stage.finish();
  Moments all = Moments::merged(std::move(moments));
  for (Index part = 1; part < parts; ++part) stored[0] += stored[part];
  const auto n = static_cast<double>(table.rows());
  const double weighted_rows = n - static_cast<double>((table.root_weights == 0).count());
  for (Index j = 0; j < table.cols(); ++j) {
    if (stored[0](1, j) < weighted_rows)
      all.add(table, j, 0, std::max(n - stored[0](0, j), epsilon));
  }
  return all;
}

// The median of three rows, so that one far from the rest does not count.
void guess_centre(Standardised& table) {
  Rows sample(3, table.cols());
  for (Index i = 0; i < 3; ++i)
    table.reader.read(sample.middleRows(i, 1), table.rows() * (2 * i + 1) / 6, 0);
  for (Index j = 0; j < table.cols(); ++j) {
    const auto [low, high] = std::minmax(sample(0, j), sample(1, j));
    const double median = std::max(low, std::min(high, sample(2, j)));
    table.centre[j] = std::isfinite(median) ? median : 0;
  }
}

}  // namespace

ColumnStatistics centre_columns(Standardised& table, bool with_correlations, Context& context) {
  const Index p = table.cols();
  const auto n = static_cast<double>(table.rows());
  const SparseLines* sparse = table.reader.sparse();
  if (sparse == nullptr) guess_centre(table);
  ColumnStatistics result{.spread = Vector::Zero(p), .correlations = {}};
  const auto sum_moments = [&] {
    if (sparse != nullptr) return sparse_moments(table, *sparse, context);
    if (with_correlations) return moments_with_products(table, result.correlations, context);
    return dense_moments(table, context);
  };

  Vector offsets = Vector::Zero(p);
  Vector inverse_spreads = Vector::Zero(p);
  bool accurate = false;
  for (int pass = 0; pass < max_passes && !accurate; ++pass) {
    const Moments moments = sum_moments();
    if (!moments.sums.head(p).isFinite().all()) table.name_first_fault(context);
    accurate = true;
    for (Index j = 0; j < p; ++j) {
      const double range = moments.highest[j] - moments.lowest[j];
      if (range < 0)
        throw CellError(0, j, "is missing, and so is all of its column: it has no mean");
      if (range == 0) {
        table.centre[j] = moments.lowest[j];
        continue;
      }
      const double factor = table.factor[j];
      const double offset = moments.sums[j] / (n - moments.missing[j]);
      const double moved = offset * moments.sums[j];
      const double squares = moments.squares[j] - moved;
      accurate &= range * factor > 1e-100 && range * factor < 1e100 && moved <= 64 * squares;
      // Products take a missing value for the centre, which must then be the mean already.
      accurate &= !with_correlations || moments.missing[j] == 0 || pass > 0;
      table.centre[j] += offset / factor;
      table.factor[j] = 1 / power_of_two_above(range);
      result.spread[j] = std::sqrt(squares) / factor;
      offsets[j] = offset;
      inverse_spreads[j] = 1 / std::sqrt(squares);
    }
  }
  if (!result.spread.isFinite().all()) table.name_first_fault(context);

  for (Index i = 0; i < result.correlations.rows(); ++i) {
    auto row = array(&result.correlations(i, 0), p);
    const Vector scales = inverse_spreads[i] * inverse_spreads;
    row = (scales > 0).select((row - n * offsets[i] * offsets) * scales, 0.0);
  }
  return result;
}

}  // namespace ordinate::detail
