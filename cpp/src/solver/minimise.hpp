#pragma once

#include "kernels/arrays.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

/// Returns the value, which is not negative, at the first argument, and writes the gradient there.
using Objective = FunctionRef<double(const Array& x, Array& gradient)>;

struct Minimum {
  double value = 0;
  Index iterations = 0;
  bool converged = false;
};

/// Limited-memory BFGS (Liu and Nocedal 1989) with a backtracking line search, from and into x.
///
/// `steps` approximates the diagonal of the inverse Hessian. It has converged once five iterations
/// lower the value by less than `tol` of it, or no step lowers it at all.
Minimum minimise(Objective objective, Array& x, const Array& steps, Index max_iterations,
                 double tol, Context& context);

}  // namespace ordinate::detail
