// The sum is half the inner product of A with its rows permuted and B with its columns permuted
// back. B is symmetric, so both are whole rows of a square of lanes, and one is transposed in
// registers: no value is gathered alone.

#include "methods/testing/permuted_products.hpp"

#include "kernels/reduce.hpp"

namespace ordinate::detail {
namespace {

constexpr Index side = lanes_of<float>;

void fill_panel(float* panel, const StandardPairs& pairs, Index first) {
  const Index n = pairs.values.size();
  const Index width = std::min(side, n - first);
  if (width < side) std::fill_n(panel, n * side, 0.0F);
  for (Index i = 0; i < n; ++i) {
    for (Index k = 0; k < width; ++k)
      panel[i * side + k] = i == first + k ? 0 : static_cast<float>(pairs(i, first + k));
  }
}

// The offsets are those of the square's rows in each panel.
Packet square_product(const float* a, const std::uint32_t* in_a, const float* b,
                      const std::uint32_t* in_b) {
  Eigen::internal::PacketBlock<PacketOf<float>, side> square;
  ORDINATE_UNROLL
  for (Index k = 0; k < side; ++k) square.packet[k] = load(b + in_b[k]);
  Eigen::internal::ptranspose(square);
  PacketOf<float> sums[2] = {};
  ORDINATE_UNROLL
  for (Index k = 0; k < side; ++k) sums[k % 2] += square.packet[k] * load(a + in_a[k]);
  const auto halves = as_doubles(sums[0] + sums[1]);
  return halves[0] + halves[1];
}

}  // namespace

double PermutedProducts::exactly(const Shuffles::Order& order, Context& context) const {
  const Index n = b_.values.size();
  return b_.values.sum_over_rows(1, context, [&](double* sum, Index i) {
    double own = 0;
    for (Index j = i + 1; j < n; ++j) own += a_(order[i], order[j]) * b_(i, j);
    *sum += own;
  })(0, 0);
}

Array PermutedProducts::roughly(Index count, FunctionRef<void(Index, Shuffles::Order&)> fill,
                                Context& context) {
  const Index n = b_.values.size();
  const Index blocks = (n + side - 1) / side;
  if (panels_.size() == 0) {
    panels_ = workspace<float>(blocks, n * side);
    context.for_pieces(
        blocks, 1, 20 * static_cast<double>(n * side),
        [&](Index block, Index /*one*/) { fill_panel(&panels_(block, 0), a_, block * side); });
  }
  RowMajorOf<std::uint32_t> forward = workspace<std::uint32_t>(blocks, count * side);
  RowMajorOf<std::uint32_t> backward = workspace<std::uint32_t>(blocks, count * side);
  context.for_pieces(count, 16, 60 * static_cast<double>(n), [&](Index first, Index length) {
    Shuffles::Order order;
    Shuffles::Order inverse(blocks * side);
    for (Index which = first; which < first + length; ++which) {
      fill(which, order);
      for (Index i = 0; i < n; ++i) inverse[order[i]] = static_cast<std::uint32_t>(i);
      order.resize(blocks * side);
      for (Index block = 0; block < blocks; ++block) {
        for (Index k = 0; k < side; ++k) {
          forward(block, which * side + k) = order[block * side + k] * side;
          backward(block, which * side + k) = inverse[block * side + k] * side;
        }
      }
    }
  });
  Stage stage(context, "permuting", static_cast<double>(blocks * blocks));
  const Index threads =
      context.threads_for(2 * static_cast<double>(n * n) * static_cast<double>(count));
  const Array sums = reduce({blocks, threads}, context, [&](Index rows) {
    RowMajorOf<float> of_b(n, side);
    fill_panel(of_b.data(), b_, rows * side);
    RowMajor totals = RowMajor::Zero(count, lanes);
    for (Index cols = 0; cols < blocks; ++cols) {
      const float* of_a = &panels_(cols, 0);
      const std::uint32_t* in_a = &forward(rows, 0);
      const std::uint32_t* in_b = &backward(cols, 0);
      double* total = totals.data();
      for (Index which = 0; which < count; ++which, in_a += side, in_b += side, total += lanes) {
        store(total, load(total) + square_product(of_a, in_a, of_b.data(), in_b));
      }
      stage.advance(1);
    }
    return Array(totals.rowwise().sum());
  });
  stage.finish();
  return sums / 2;
}

}  // namespace ordinate::detail
