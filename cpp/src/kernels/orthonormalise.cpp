#include "kernels/orthonormalise.hpp"

#include "kernels/products.hpp"
#include "kernels/random.hpp"

namespace ordinate::detail {

// Block Gram-Schmidt, repeated until a round leaves most of every column.
void orthonormalise(RowMajor& columns, Index count, Context& context, Index done) {
  Random random;
  RowMajor vectors(pad_width, columns.rows());
  for (Index first = round_down(done, pad_width); first < count; first += pad_width) {
    auto block = columns.middleCols(first, pad_width);
    const auto before = columns.leftCols(first);
    for (bool settled = false; !settled; context.checkpoint()) {
      const Eigen::Array<double, 1, pad_width> lengths = block.colwise().norm();
      if (first > 0) {
        multiply(block, Update::subtract, before, inner_products(before, block, context), context);
      }
      transpose(vectors, block);
      settled = true;
      for (Index i = 0; i < std::min(pad_width, count - first); ++i) {
        auto vector = vectors.row(i);
        for (Index j = 0; j < i; ++j) vector -= vector.dot(vectors.row(j)) * vectors.row(j);
        const double left = vector.norm();
        settled &= left > 0.7 * lengths[i];
        if (left <= 1e-12 * lengths[i]) {
          for (double& entry : vector) entry = random.symmetric();
        }
        vector.normalize();
      }
      transpose(block, vectors);
    }
  }
}

}  // namespace ordinate::detail
