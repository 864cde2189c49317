// The leading axes of a sample, extended to all objects (Nystrom's method), are worth one or two
// passes. Noise is added, since the solver counts on every eigenvector being in its start.
#include "pairs/sampled_start.hpp"

#include "kernels/orthonormalise.hpp"
#include "kernels/products.hpp"
#include "kernels/random.hpp"

namespace ordinate::detail {
namespace {

// A larger sample gains little, however many objects there are.
constexpr Index largest_sample = 192;
constexpr Index objects_per_sampled = 24;
constexpr int power_steps = 2;
constexpr double noise_beside_sample = 0.1;

void centre(Output block, Context& context) {
  const RowMajor means = column_sums(block, context) / static_cast<double>(block.rows);
  for (Index i = 0; i < block.rows; ++i) add_multiple(&block(i, 0), -1, means.data(), block.cols);
}

void add_noise(Output block, double norm, Random& random) {
  const double amplitude = norm * std::sqrt(3 / static_cast<double>(block.rows));
  for (double& entry : array(block.data, block.rows * block.cols)) {
    entry += amplitude * random.symmetric();
  }
}

// Makes the first rows of the block centred and orthonormal, or 0 if they are not finite.
void settle(RowMajor& block, Index rows, Context& context) {
  block /= power_of_two_above(block.cwiseAbs().maxCoeff());
  if (!all_finite(block)) {
    block.setZero();
    return;
  }
  centre(block.topRows(rows), context);
  orthonormalise(block, block.cols(), context);
  block.bottomRows(block.rows() - rows).setZero();
}

class Sample {
 public:
  Sample(const Triangle& triangle, const Reading& reading, Random& random)
      : triangle_(triangle),
        reading_(reading),
        objects_(std::min(largest_sample, triangle.size() / objects_per_sampled)) {
    const Index stretch = triangle.size() / std::ssize(objects_);
    for (Index i = 0; i < std::ssize(objects_); ++i) {
      objects_[i] =
          triangle.size() * i / std::ssize(objects_) + static_cast<Index>(random() % stretch);
    }
  }

  // By subspace iteration.
  RowMajor axes(Index width, Random& random, Context& context) const {
    const Index count = std::ssize(objects_);
    RowMajor squares = RowMajor::Zero(count, count);
    context.for_pieces(count, 4, 300 * static_cast<double>(count), [&](Index first, Index rows) {
      for (Index i = first; i < first + rows; ++i) {
        for (Index j = i + 1; j < count; ++j) {
          squares(i, j) = squares(j, i) = reading_.conversion.dissimilarity(
              triangle_.at(objects_[i], objects_[j]), reading_.diagonal[objects_[i]],
              reading_.diagonal[objects_[j]]);
        }
      }
    });
    reading_.conversion.to_squares(squares.data(), squares.size());
    RowMajor block = RowMajor::Zero(count, width);
    RowMajor product(count, width);
    add_noise(block, 1, random);
    centre(block, context);
    for (int step = 0; step < power_steps; ++step) {
      multiply(product, Update::assign, squares, block);
      block.swap(product);
      settle(block, count, context);
    }
    return block;
  }

  void extend(RowMajor& block, const RowMajor& axes, Context& context) const {
    constexpr Index run = 504;
    constexpr Index depth = 8;
    const auto cost = static_cast<double>(axes.rows() * (axes.cols() + 20));
    context.for_pieces(triangle_.size(), run, cost, [&](Index first, Index count) {
      RowMajor squares = RowMajor::Zero(depth, run);
      for (Index top = 0; top < axes.rows(); top += depth) {
        const Index rows = std::min(depth, axes.rows() - top);
        for (Index i = 0; i < rows; ++i) read(&squares(i, 0), objects_[top + i], first, count);
        multiply(block.middleRows(first, count), Update::add,
                 squares.topLeftCorner(rows, count).transpose(), axes.middleRows(top, rows));
      }
    });
  }

 private:
  void read(double* squares, Index object, Index first, Index count) const {
    triangle_.read_across(squares, object, first, count);
    reading_.conversion.to_dissimilarities(squares, count, reading_.diagonal[object],
                                           &reading_.diagonal[first]);
    reading_.conversion.to_squares(squares, count);
    if (object >= first && object < first + count) squares[object - first] = 0;
  }

  const Triangle& triangle_;
  const Reading& reading_;
  std::vector<Index> objects_;
};

}  // namespace

RowMajor sampled_start(const Triangle& triangle, const Reading& reading, StartKind kind,
                       Context& context) {
  if (kind.width == 0) return {};
  const Index n = triangle.size();
  Random random(1);
  RowMajor block = RowMajor::Zero(padded(n), kind.width);
  if (kind.is_sampled) {
    const Sample sample(triangle, reading, random);
    sample.extend(block, sample.axes(kind.width, random, context), context);
    settle(block, n, context);
  }
  add_noise(block.topRows(n), noise_beside_sample, random);
  settle(block, n, context);
  return block;
}

}  // namespace ordinate::detail
