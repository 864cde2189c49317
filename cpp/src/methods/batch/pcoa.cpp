#include "methods/pcoa/pcoa.hpp"

#include <atomic>

#include "methods/axes/axes.hpp"
#include "methods/axes/options.hpp"
#include "methods/batch/items.hpp"
#include "pairs/distance_matrix.hpp"

namespace ordinate::detail {
namespace {

struct Centred {
  Packet ordinary;
  Packet inertia;
  Packet zero;
};

// Leaves B in the solver's matrix.
Centred centre(Group& group, Index n, ElementType type) {
  LaneMatrix& b = group.eigen.matrix;
  Packet* means = group.eigen.values[0];
  const Packet largest = group.take_symmetric();
  const auto size = static_cast<double>(n);
  Packet lowest{};
  Packet diagonal{};
  Packet total{};
  Packet of_squares{};
  std::fill_n(means, n, Packet{});
  for (Index i = 0; i < n; ++i) {
    diagonal = maximum(diagonal, magnitude(std::exchange(b[i][i], Packet{})));
    for (Index j = i + 1; j < n; ++j) {
      lowest = minimum(lowest, b[i][j]);
      const Packet square = b[i][j] *= b[i][j];
      means[i] += square;
      means[j] += square;
      of_squares += square * square;
    }
    total += means[i] /= size;
  }
  for (Index i = 0; i < n; ++i) means[i] -= total / (2 * size);
  for (Index i = 0; i < n; ++i) {
    for (Index j = i; j < n; ++j) b[i][j] = ((means[i] + means[j]) - b[i][j]) / 2.0;
  }
  const Packet valid =
      diagonal <= input_tolerance(type) * largest ? is_ordinary(largest) : Packet{};
  return {.ordinary = lowest < 0 ? Packet{} : valid,
          .inertia = total / 2.0,
          .zero = relative_zero(type) * square_root(2.0 * of_squares)};
}

}  // namespace

batch::PcoaResult pcoa(const batch::Stack& stack, const batch::Options& options, Context& context) {
  const Index n = DistanceView::square(stack.first).size();
  AxisLimits::of_objects(n).check(options.n_components, default_tol);
  const Index axes = options.n_components.value_or(n - 1);
  check_stack(stack, (n + 1) * axes);
  batch::PcoaResult result{.eigenvalues = Matrix(axes, stack.items),
                           .coordinates = Matrix(n * axes, stack.items),
                           .total_inertia = Matrix(1, stack.items)};
  std::atomic<Index> spoiled{0};

  const auto solve_group = [&](Group& group, Index first, Index count, bool* finished) {
    const Centred centred = centre(group, n, stack.first.type);
    group.eigen.solve();
    group.unpack();
    Index spoiled_here = 0;
    for (Index lane = 0; lane < count; ++lane) {
      const double* values = centred.ordinary[lane] > 0 ? group.sort(lane) : nullptr;
      if (values == nullptr) continue;
      finished[lane] = true;
      result.total_inertia(0, first + lane) = centred.inertia[lane];
      spoiled_here += -values[n - 1] >= spoiling_level({values, 2}) ? 1 : 0;
      for (Index k = 0; k < axes; ++k) {
        const double value = values[k] > centred.zero[lane] ? values[k] : 0;
        const double* vector = group.vector_of(lane, k);
        result.eigenvalues(k, first + lane) = value;
        write_scaled(&result.coordinates(k * n, first + lane),
                     orientation(vector, n) * std::sqrt(value), vector, n);
      }
    }
    if (spoiled_here > 0) spoiled += spoiled_here;
  };
  const auto solve_item = [&](Index item, const MatrixView& matrix, Context& own) {
    const PcoaResult found = pcoa(DistanceView::square(matrix), {.n_components = axes}, own);
    keep(result.eigenvalues, item, found.eigenvalues);
    keep(result.coordinates, item, found.coordinates.values());
    result.total_inertia(0, item) = found.total_inertia;
    if (found.first_plane_spoiled) ++spoiled;
  };
  for_each_item(
      stack, [&](FunctionRef<void(GroupTask)> run) { run(solve_group); }, solve_item, context);
  result.spoiled_planes = spoiled;
  return result;
}

}  // namespace ordinate::detail
