#include "methods/eigen/symmetric_eigen.hpp"

#include "methods/axes/axes.hpp"
#include "methods/axes/options.hpp"
#include "methods/batch/items.hpp"

namespace ordinate::detail {

batch::EigenResult symmetric_eigen(const batch::Stack& stack, const batch::Options& options,
                                   Context& context) {
  const Index n = DistanceView::square(stack.first).size();
  if (n == 0) refuse("the matrices are empty");
  AxisLimits{.least = 0, .most = n, .size = n, .unit = "rows"}.check(options.n_components,
                                                                     default_tol);
  const Index axes = options.n_components.value_or(n);
  check_stack(stack, (n + 1) * axes);
  batch::EigenResult result{.eigenvalues = Matrix(axes, stack.items),
                            .eigenvectors = Matrix(n * axes, stack.items)};

  const auto solve_group = [&](Group& group, Index first, Index count, bool* finished) {
    const Packet largest = group.take_symmetric();
    const Packet ordinary = largest == 0 ? broadcast(1) : is_ordinary(largest);
    group.eigen.solve();
    group.unpack();
    for (Index lane = 0; lane < count; ++lane) {
      const double* values = ordinary[lane] > 0 ? group.sort(lane) : nullptr;
      finished[lane] = values != nullptr;
      for (Index k = 0; k < axes && values != nullptr; ++k) {
        const double* vector = group.vector_of(lane, k);
        result.eigenvalues(k, first + lane) = values[k];
        write_scaled(&result.eigenvectors(k * n, first + lane), orientation(vector, n), vector, n);
      }
    }
  };
  const auto solve_item = [&](Index item, const MatrixView& matrix, Context& own) {
    const EigenResult found = symmetric_eigen(matrix, {.n_components = axes}, own);
    keep(result.eigenvalues, item, found.eigenvalues);
    keep(result.eigenvectors, item, found.eigenvectors.values());
  };
  for_each_item(
      stack, [&](FunctionRef<void(GroupTask)> run) { run(solve_group); }, solve_item, context);
  return result;
}

}  // namespace ordinate::detail
