// A panel's reflectors combine into Q = I - V T V^T (Schreiber and Van Loan 1989). With Y = A V and
// W = Y T - V T^T (V^T Y) T / 2, they change the rest of A by -(V W^T + W V^T). That update is
// delayed and made in the same pass as the next panel's Y, so a panel reads the matrix once.

#include <algorithm>
#include <vector>

#include "kernels/products.hpp"
#include "kernels/reduce.hpp"
#include "solver/dense/reduction.hpp"

namespace ordinate::detail {
namespace {

constexpr Index b = bandwidth;

// T from V^T V: its inverse is the identity plus the strict upper triangle.
RowMajor triangular_factor(const RowMajor& overlaps) {
  RowMajor t = RowMajor::Identity(b, b);
  for (Index i = b - 2; i >= 0; --i) {
    for (Index j = i + 1; j < b; ++j) t.row(i) -= overlaps(i, j) * t.row(j);
  }
  return t;
}

class BandReduction {
 public:
  BandReduction(PackedSymmetric& matrix, Context& context)
      : matrix_(matrix),
        context_(context),
        end_(matrix.padded_size()),
        v_(workspace(end_, b)),
        w_(workspace(end_, b)),
        pending_(workspace(2 * round_up(end_, b), b)) {}

  void reduce_panel(Index top, Band& band) {
    const Index rest = top + b;
    if (top > 0) {
      context_.for_pieces(end_ - top, b, 2.0 * b * b,
                          [&](Index col, Index /*count*/) { apply_pending(top, top + col); });
    }
    factor(top, band);
    if (rest >= end_) return;
    const Input reflectors = matrix_.rows_from(top, rest, b);
    transpose(v_.bottomRows(end_ - rest), reflectors);
    update_and_multiply(rest, top > 0);
    prepare_update(rest);
  }

 private:
  [[nodiscard]] Index extent(Index first) const { return std::min(b, end_ - first); }
  Output tile(Index row, Index col) {
    return matrix_.rows_from(row, col, extent(row)).block(0, 0, extent(row), extent(col));
  }
  // For each run of b columns, `pending_` holds [W^T; V^T] in one contiguous piece.
  Output pending(Index col) { return pending_.block(2 * col, 0, 2 * b, extent(col)); }

  // Gathers [V W] for a panel's rows.
  void left_factor(Index row, Output left) {
    const Input right = pending(row);
    transpose(left.block(0, 0, extent(row), b), right.middle_rows(b, b));
    transpose(left.block(0, b, extent(row), b), right.middle_rows(0, b));
  }

  void apply_pending(Index row, Index col) {
    alignas(64) double values[b * 2 * b];
    const Output left(values, extent(row), 2 * b, 2 * b);
    left_factor(row, left);
    multiply(tile(row, col), Update::subtract, left, pending(col));
  }

  // Reflects the panel's rows to lower triangular form, right of its diagonal block.
  void factor(Index top, Band& band) {
    const Output panel = matrix_.rows_from(top, top, extent(top));
    const Index length = panel.cols - b;
    for (Index i = 0; i < panel.rows; ++i) {
      const Index reach = std::min(b + i, panel.cols);
      std::copy(&panel(i, i), &panel(i, reach), &band(top + i, top + i));
      if (length <= 0) continue;
      double* u = &panel(i, b);
      if (i >= length) {
        std::fill_n(u, length, 0.0);
        continue;
      }
      band(top + i, top + b + i) = make_reflector(u, i, length);
      for (Index later = i + 1; later < b; ++later) {
        add_multiple(&panel(later, b), -dot(u, &panel(later, b), length), u, length);
      }
    }
  }

  void update_and_multiply(Index first, bool has_pending) {
    const Index size = end_ - first;
    const Index panels = (size + b - 1) / b;
    // With fewer panels each, a part's sums would cost too much to clear and add.
    const Index parts =
        std::min(1 + panels / 3, context_.threads_for(static_cast<double>(size * size * b)));
    y_.resize(std::max(std::ssize(y_), parts));
    const auto buffer = [&](Index part) { return y_[part].data() + first * b; };
    reduce_in_place(parts, size * b, context_, buffer, [&](Index part) {
      RowMajor& y = y_[part];
      if (y.size() == 0) y = workspace(end_, b);
      y.bottomRows(size).setZero();
      for (Index p = 0; p < panels; ++p) {
        // Panels shorten, so they are dealt to and fro to give the parts equal areas.
        const Index turn = p % (2 * parts);
        if (std::min(turn, 2 * parts - 1 - turn) != part) continue;
        sweep_panel(first + p * b, has_pending, y);
        if (p % 16 == 15) context_.checkpoint();
      }
    });
  }

  void sweep_panel(Index row, bool has_pending, RowMajor& y) {
    alignas(64) double values[b * 2 * b];
    const Output left(values, extent(row), 2 * b, 2 * b);
    if (has_pending) left_factor(row, left);
    for (Index col = row; col < end_; col += b) {
      const Output a = tile(row, col);
      if (has_pending) multiply(a, Update::subtract, left, pending(col));
      multiply(y.middleRows(row, a.rows), Update::add, a, v_.middleRows(col, a.cols));
      if (col == row) continue;
      multiply(y.middleRows(col, a.cols), Update::add, a.transposed(), v_.middleRows(row, a.rows));
    }
  }

  void prepare_update(Index first) {
    const auto v = v_.bottomRows(end_ - first);
    const RowMajor t = triangular_factor(inner_products(v, v, context_));
    const RowMajor half = inner_products(v, y_[0].bottomRows(end_ - first), context_) / 2;
    RowMajor half_t(b, b);
    RowMajor correction(b, b);
    multiply(half_t, Update::assign, half, t);
    multiply(correction, Update::assign, t.transpose(), half_t);
    context_.for_pieces(end_ - first, b, 2.0 * b * b, [&](Index offset, Index count) {
      const Index row = first + offset;
      auto w = w_.middleRows(row, count);
      multiply(w, Update::assign, y_[0].middleRows(row, count), t);
      multiply(w, Update::subtract, v_.middleRows(row, count), correction);
      transpose(pending(row).middle_rows(0, b), w);
      transpose(pending(row).middle_rows(b, b), v_.middleRows(row, count));
    });
  }

  PackedSymmetric& matrix_;
  Context& context_;
  Index end_;
  RowMajor v_;
  RowMajor w_;
  RowMajor pending_;
  std::vector<RowMajor> y_;
};

}  // namespace

Band reduce_to_band(PackedSymmetric& matrix, Context& context) {
  const Index n = matrix.size();
  Band band(n);
  BandReduction reduction(matrix, context);
  Stage stage(context, "reducing to a band");
  for (Index top = 0; top < n; top += b) {
    stage.reach(reduced_share(n - top, n));
    reduction.reduce_panel(top, band);
  }
  stage.finish();
  return band;
}

}  // namespace ordinate::detail
