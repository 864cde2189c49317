#pragma once

#include <functional>
#include <optional>
#include <string_view>

namespace ordinate {

/// Threads, progress and cancellation. Both callbacks run on the calling thread, about ten times a
/// second; an exception from either stops the work and reaches the caller.
struct Execution {
  /// Default: OMP_NUM_THREADS if set, else the processors that the process may use. With 1, no
  /// thread is started.
  std::optional<int> n_threads{};
  /// Gets the stage's name and the fraction of it that is done, from 0 to 1.
  std::function<void(std::string_view stage, double fraction)> progress{};
  /// Returning true makes the call throw Cancelled.
  std::function<bool()> cancelled{};
};

}  // namespace ordinate
