#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "ordinate/export.hpp"

namespace ordinate {

/// Threads, progress and cancellation. Both callbacks run on the calling thread, about ten times a
/// second; an exception from either stops the work and reaches the caller.
struct Execution {
  /// None, or -1, means `default_threads()`. With 1, no thread is started. More than there are
  /// processors cut the work finer, but start no more.
  std::optional<int> n_threads{};
  /// Gets the stage's name and the fraction of it that is done, from 0 to 1.
  std::function<void(std::string_view stage, double fraction)> progress{};
  /// Returning true makes the call throw Cancelled.
  std::function<bool()> cancelled{};
  /// Takes the place of the library's threads. It calls `work` on the calling thread and on up to
  /// `helpers` others, and returns when all have left it. Helpers may come late or not at all, and
  /// `work` does not throw.
  std::function<void(int helpers, const std::function<void()>& work)> executor{};
};

/// What `set_default_threads` gave, else OMP_NUM_THREADS, else the processors that the process may
/// use.
ORDINATE_API int default_threads();
/// For the whole process. -1 undoes it.
ORDINATE_API void set_default_threads(int count);

/// Ends the library's threads, once any loop that they are in has ended. A later call that needs
/// them starts new ones. Do not call it from a callback.
ORDINATE_API void stop_threads();

}  // namespace ordinate
