// Householder tridiagonalisation with delayed updates (Dongarra, Hammarling and Sorensen 1989).
// With y = A u and w = y - (u . y) u / 2, a reflector changes A by -(u w^T + w u^T).

#include <algorithm>

#include "kernels/products.hpp"
#include "kernels/reduce.hpp"
#include "solver/dense/reduction.hpp"

namespace ordinate::detail {
namespace {

// Rows are shared among threads in groups of one cache line.
constexpr Index group = pad_width;
constexpr Index most_delay = 2 * group;

// y += A x for a group of rows that starts at its diagonal block, and for their mirror image.
void add_group_product(Input rows, const double* x, double* y) {
  constexpr Index height = has_32_registers ? 8 : 4;
  for (Index top = 0; top < group; top += height) {
    const double* a = &rows(top, 0);
    Packet sums[height] = {};
    Packet factors[height];
    ORDINATE_UNROLL
    for (Index i = 0; i < height; ++i) {
      factors[i] = broadcast(x[top + i]);
      for (Index j = 0; j < group; j += lanes) {
        store(y + j, load(y + j) + factors[i] * load(a + i * rows.row_stride + j));
      }
    }
    if (rows.cols == group) continue;
    for (Index j = group; j < rows.cols; j += lanes) {
      const Packet x_j = load(x + j);
      Packet y_j[2] = {load(y + j), Packet{}};
      ORDINATE_UNROLL
      for (Index i = 0; i < height; ++i) {
        const Packet entries = load(a + i * rows.row_stride + j);
        sums[i] += entries * x_j;
        y_j[i % 2] += entries * factors[i];
      }
      store(y + j, y_j[0] + y_j[1]);
    }
    ORDINATE_UNROLL
    for (Index i = 0; i < height; i += lanes) {
      store(y + top + i, load(y + top + i) + sums_of(sums + i));
    }
  }
}

class OneStage {
 public:
  OneStage(PackedSymmetric& matrix, Context& context)
      : matrix_(matrix),
        context_(context),
        end_(matrix.padded_size()),
        pending_(3 * delay_for(0), padded_stride(end_)),
        partial_(parts_for(0), padded_stride(end_)) {}

  // Returns how many rows it has reduced.
  Index reduce_some(Index top, Tridiagonal& result) {
    top_ = top;
    delay_ = delay_for(top);
    parts_ = parts_for(top);
    for (Index i = 0; i < std::min(delay_, matrix_.size() - top); ++i) reduce_row(i, result);
    if (top + delay_ < end_) update_rest();
    return delay_;
  }

 private:
  // The pending u and w are stacked as [U; W; U], so the update is [U; W]^T [W; U].
  double* u(Index i) { return &pending_(i, top_); }
  double* w(Index i) { return &pending_(delay_ + i, top_); }

  // The update reads and writes all that is left, so a large matrix waits longer for it.
  [[nodiscard]] Index delay_for(Index top) const { return end_ - top > 700 ? most_delay : group; }

  [[nodiscard]] Index parts_for(Index top) const {
    // Threads meet once for every row, so sharing pays only from about 500 rows, and one of them
    // then adds up the parts.
    const Index size = end_ - top;
    return std::min(context_.threads_for(1.2 * static_cast<double>(size * size)), 1 + size / 128);
  }

  // A part keeps the same rows throughout, so they stay in its core's cache. If they are too
  // many for it, going to and fro finds some still there.
  void for_groups_of(Index part, Index from, bool backwards, const auto& visit) {
    const Index first = from + (part + parts_ - from / group % parts_) % parts_ * group;
    const Index step = parts_ * group;
    const Index count = (end_ - first + step - 1) / step;
    for (Index i = 0; i < count; ++i) visit(first + (backwards ? count - 1 - i : i) * step);
  }

  void subtract_pending(double* target, Index count, const double* u_factors,
                        const double* w_factors) {
    for (Index j = 0; j < end_ - top_; j += lanes) {
      Packet with_u = load(target + j);
      Packet with_w{};
      for (Index p = 0; p < count; ++p) {
        with_u -= u_factors[p] * load(u(p) + j);
        with_w -= w_factors[p] * load(w(p) + j);
      }
      store(target + j, with_u + with_w);
    }
  }

  void reduce_row(Index i, Tridiagonal& result) {
    const Index length = end_ - top_;
    double* row = &matrix_(top_ + i, top_);
    double u_factors[most_delay];
    double w_factors[most_delay];
    for (Index p = 0; p < i; ++p) {
      u_factors[p] = w(p)[i];
      w_factors[p] = u(p)[i];
    }
    subtract_pending(row, i, u_factors, w_factors);
    result.diagonal[top_ + i] = row[i];
    if (top_ + i + 1 == matrix_.size()) {
      result.off_diagonal[top_ + i] = 0;
      std::fill_n(row, length, 0.0);
      return;
    }
    result.off_diagonal[top_ + i] = make_reflector(row, i + 1, length);
    std::copy_n(row, length, u(i));

    const auto buffer = [&](Index part) { return part == 0 ? w(i) : &partial_(part, top_); };
    reduce_in_place(parts_, length, context_, buffer, [&](Index part) {
      double* y = buffer(part);
      std::fill_n(y, length, 0.0);
      for_groups_of(part, top_, i % 2 == 1, [&](Index first) {
        add_group_product(matrix_.rows_from(first, first, group), u(i) + first - top_,
                          y + first - top_);
      });
    });
    for (Index p = 0; p < i; ++p) {
      u_factors[p] = dot(w(p), u(i), length);
      w_factors[p] = dot(u(p), u(i), length);
    }
    // Entries up to i of w are never used: the rows and columns they would change are finished.
    subtract_pending(w(i), i, u_factors, w_factors);
    add_multiple(w(i), -dot(u(i), w(i), length) / 2, u(i), length);
  }

  void update_rest() {
    const Index width = end_ - top_;
    pending_.block(2 * delay_, top_, delay_, width) = pending_.block(0, top_, delay_, width);
    context_.parallel_for(parts_, [&](Index part) {
      for_groups_of(part, top_ + delay_, false, [&](Index first) {
        multiply(matrix_.rows_from(first, first, group), Update::subtract,
                 pending_.block(0, first, 2 * delay_, group).transpose(),
                 pending_.block(delay_, first, 2 * delay_, end_ - first));
      });
    });
  }

  PackedSymmetric& matrix_;
  Context& context_;
  Index end_;
  Index top_ = 0;
  Index delay_ = group;
  Index parts_ = 1;
  RowMajor pending_;
  RowMajor partial_;
};

}  // namespace

Tridiagonal reduce_to_tridiagonal(PackedSymmetric& matrix, Context& context) {
  const Index n = matrix.size();
  Tridiagonal result(n);
  OneStage reduction(matrix, context);
  Stage stage(context, "reducing");
  for (Index top = 0; top < n;) {
    top += reduction.reduce_some(top, result);
    if (top % 32 == 0 && top < n) stage.reach(reduced_share(n - top, n));
  }
  stage.finish();
  return result;
}

}  // namespace ordinate::detail
