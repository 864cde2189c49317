#pragma once

#include "kernels/table_reader.hpp"

// The vectorised sum of a term over the features of many pairs.
namespace ordinate::detail {

/// Prepared rows in panels: for each feature, the values of `panel` rows lie side by side.
struct Panels {
  static constexpr Index panel = 24;
  /// Changes a run of a row in place, and returns what it adds to the row's size.
  using Prepare = FunctionRef<double(Index row, double* values, Index count)>;

  Index rows;
  Index features = 0;
  RowMajor values;
  Array sizes;

  /// With room for this many features. The values are not set.
  Panels(Index n_rows, Index most_features);
  /// Replaces them by `count` of the table's, from `first` on.
  void fill(const TableReader& table, Index first, Index count, Prepare prepare, Context& context);

  /// The first feature of a row.
  [[nodiscard]] const double* at(Index row) const {
    return &values(row / panel * features, row % panel);
  }
  double& operator()(Index row, Index feature) {
    return values(row / panel * features + feature, row % panel);
  }
};

/// The pairs of a few rows of one table with a few of the other. `row` is a multiple of
/// `pad_width`, and `col` of a panel.
struct Block {
  static constexpr Index side = 3 * Panels::panel;
  static constexpr Index height = has_32_registers ? 8 : 4;
  static constexpr Index packets = has_32_registers ? 3 : 2;
  using Sums = double[side][side];

  const Panels& a;
  const Panels& b;
  Index row;
  Index rows;
  Index col;
  Index cols;
  bool continues = false;  ///< Whether the sums hold those of earlier features.

  /// Sums term(a_i, b_j, feature). Of one table's pairs, those below the diagonal may be skipped.
  void sum_terms(Sums& sums, const auto& term) const {
    constexpr Index depth = 384;
    for (Index first = 0; first < a.features; first += depth) {
      const Index last = std::min(first + depth, a.features);
      for (Index j = 0; j < cols; j += packets * lanes) {
        const Index above = &a == &b ? std::min(rows, col + j + packets * lanes - row) : rows;
        for (Index i = 0; i < above; i += height) {
          add_terms(&sums[i][j], a.at(row + i), b.at(col + j), first, last, continues || first > 0,
                    term);
        }
      }
    }
  }

 private:
  // Adds term(a_i, b_j, feature) over some features, for as many pairs as the registers hold.
  static void add_terms(double* sums, const double* a, const double* b, Index first, Index last,
                        bool adds, const auto& term) {
    constexpr Index panel = Panels::panel;
    constexpr Index ahead = 32;
    Packet totals[height][packets] = {};
    for (Index k = first; k < last; ++k) {
      __builtin_prefetch(a + (k + ahead) * panel);
      __builtin_prefetch(b + (k + ahead) * panel + pad_width);
      Packet right[packets];
      ORDINATE_UNROLL
      for (Index p = 0; p < packets; ++p) right[p] = load(b + k * panel + p * lanes);
      ORDINATE_UNROLL
      for (Index i = 0; i < height; ++i) {
        const Packet value = broadcast(a[k * panel + i]);
        ORDINATE_UNROLL
        for (Index p = 0; p < packets; ++p) totals[i][p] += term(value, right[p], k);
      }
    }
    ORDINATE_UNROLL
    for (Index i = 0; i < height; ++i) {
      ORDINATE_UNROLL
      for (Index p = 0; p < packets; ++p) {
        double* to = sums + i * side + p * lanes;
        store(to, adds ? load(to) + totals[i][p] : totals[i][p]);
      }
    }
  }
};

}  // namespace ordinate::detail
