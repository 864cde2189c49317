#include "methods/two_tables/pls_steps.hpp"

#include "kernels/products.hpp"
#include "methods/pca/principal_axes.hpp"

namespace ordinate::detail {

void remove_span(Output rows, const RowMajor& basis, Index count) {
  for (Index i = 0; i < rows.rows; ++i) {
    for (Index k = 0; k < count; ++k) {
      add_multiple(&rows(i, 0), -dot(&rows(i, 0), &basis(k, 0), rows.cols), &basis(k, 0),
                   rows.cols);
    }
  }
}

void set_projection(Components& found, Index axis) {
  auto own = found.projection.row(axis) = found.weights.row(axis);
  for (Index k = 0; k < axis; ++k) own -= own.dot(found.loadings.row(k)) * found.projection.row(k);
}

KernelPls::KernelPls(TwoTables& tables, Index count, Context& context)
    : tables_(tables),
      found_(Components::room_for(count, tables)),
      left_(tables.find_products(context)),
      inverse_norms_((tables.x.norms > 0).select(1 / tables.x.norms, 0.0)),
      sizes_((left_ * inverse_norms_.matrix().asDiagonal()).rowwise().norm()),
      is_done_(sizes_.matrix().norm() <= 8 * epsilon * std::sqrt(tables.y.trace)) {}

bool KernelPls::propose(Context& context) {
  if (is_done_ || axis_ == found_.size()) return false;
  found_.weights.row(axis_) = left_.rows() == 1
                                  ? left_.stableNormalized()
                                  : principal_axes(left_, tables_.x.z.cols(), 1, context).right;
  set_projection(found_, axis_);
  magnitude_ = (array(projection(), left_.cols()) * tables_.x.norms).square().sum();
  return true;
}

void KernelPls::accept(Context& context) {
  const Index width = left_.cols();
  const double squares = found_.squares[axis_] = dot(projection(), image(), width);
  is_done_ = squares <= tables_.x.noise_along(projection());
  if (is_done_) return;
  auto loadings = array(image(), width) /= squares;
  const double size = sizes_.matrix().norm();
  context.for_pieces(
      left_.rows(), 1, static_cast<double>(8 * width * (axis_ + 4)), [&](Index j, Index /*one*/) {
        const double covariance = dot(&left_(j, 0), projection(), width);
        const double noise = 4 * epsilon * std::sqrt(magnitude_) * tables_.y.norms[j];
        if (unit_ * std::abs(covariance) > noise)
          found_.y_loadings(axis_, j) = unit_ * covariance / squares;
        auto row = array(&left_(j, 0), width);
        row = (row - covariance * loadings) * (1 / size);
        remove_span(left_.middleRows(j, 1), found_.weights, axis_ + 1);
        sizes_[j] = std::sqrt((row * inverse_norms_).square().sum());
      });
  unit_ *= size;
  is_done_ = sizes_.matrix().norm() <= share_of_nothing;
  ++axis_;
}

}  // namespace ordinate::detail
