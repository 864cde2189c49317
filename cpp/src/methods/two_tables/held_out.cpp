#include "methods/two_tables/held_out.hpp"

#include "kernels/products.hpp"
#include "kernels/reduce.hpp"

namespace ordinate::detail {
namespace {

class HeldOut {
 public:
  HeldOut(const TwoTables& rest, const TwoTables& whole, const Components& fit, Context& context)
      : x_(rest.x.z),
        y_(whole.y.z),
        axes_(fit.size()),
        offset_((rest.y.z.centre - y_.centre) * y_.factor) {
    if (axes_ == 0) return;
    const Array& factor = rest.y.z.factor;
    loadings_ = fit.y_loadings * (factor > 0).select(y_.factor / factor, 0.0).matrix().asDiagonal();
    projection_ = padded_transpose(fit.projection, x_.cols());
    if (!x_.sparse_entries()) return;
    all_scores_ = workspace(x_.rows(), projection_.cols());
    x_.multiply_rows(projection_, Output(all_scores_), nullptr, context);
  }

  [[nodiscard]] RowMajor errors(std::span<const Index> rows, Index count, Context& context) const {
    const Index width = padded(y_.cols());
    const Index height = std::clamp<Index>(4096 / std::max(x_.cols(), width), 8, 64);
    RowMajor sums = RowMajor::Zero(count + 1, width);
    RowMajor strip = RowMajor::Zero(height, padded_stride(x_.cols()));
    RowMajor scores = RowMajor::Zero(height, padded(axes_));
    RowMajor left = RowMajor::Zero(height, width);
    for (Index first = 0; first < std::ssize(rows); first += height) {
      const Index some = std::min(height, std::ssize(rows) - first);
      if (all_scores_.size() > 0) {
        for (Index i = 0; i < some; ++i) scores.row(i) = all_scores_.row(rows[first + i]);
      } else if (axes_ > 0) {
        x_.read_rows(strip.topLeftCorner(some, x_.cols()), rows.subspan(first));
        multiply(scores.topRows(some), Update::assign, strip.topLeftCorner(some, x_.cols()),
                 projection_);
      }
      y_.read_rows(left.topLeftCorner(some, y_.cols()), rows.subspan(first));
      add_errors(sums, left.topRows(some), scores);
      context.checkpoint();
    }
    return sums;
  }

 private:
  void add_errors(RowMajor& sums, const Input& responses, const RowMajor& scores) const {
    for (Index i = 0; i < responses.rows; ++i) {
      for (Index j = 0; j < y_.cols(); j += lanes) {
        Packet error = load(&responses(i, j)) - load(&offset_[j]);
        for (Index k = 0; k < sums.rows(); ++k) {
          store(&sums(k, j), load(&sums(k, j)) + error * error);
          if (k < axes_) error -= scores(i, k) * load(&loadings_(k, j));
        }
      }
    }
  }

  const Standardised& x_;
  const Standardised& y_;
  Index axes_;
  Array offset_;
  RowMajor loadings_;
  RowMajor projection_;
  RowMajor all_scores_;  // Of a sparse table, whose rows cannot be picked out as fast.
};

}  // namespace

RowMajor held_out_errors(const TwoTables& rest, const TwoTables& whole, const Components& fit,
                         std::span<const Index> rows, Index count, Context& context) {
  const HeldOut held_out(rest, whole, fit, context);
  const Index row_cost = (whole.x.z.cols() + padded(whole.y.z.cols())) * (count + 30);
  const Index parts = context.threads_for(static_cast<double>(row_cost * std::ssize(rows)));
  return reduce(parts, context, [&](Index part) {
    const auto [begin, end] = share(std::ssize(rows), part, parts);
    return held_out.errors(rows.subspan(begin, end - begin), count, context);
  });
}

}  // namespace ordinate::detail
