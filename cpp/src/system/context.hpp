#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>

#include "ordinate/execution.hpp"
#include "ordinate/views.hpp"
#include "system/function_ref.hpp"

namespace ordinate::detail {

/// The threads, progress and cancellation of one call.
///
/// Results are kept per task, never per thread, and combined in task order. So they depend on the
/// thread count asked for, but not on which threads turn up.
class Context {
 public:
  explicit Context(const Execution& execution);

  [[nodiscard]] const Execution& execution() const { return execution_; }

  /// How many threads are worth using for about this many multiply-adds.
  [[nodiscard]] Index threads_for(double operations) const;

  /// Runs task(0) to task(count - 1), started in that order, and rethrows the first exception.
  void parallel_for(Index count, Index threads, FunctionRef<void(Index)> task);
  void parallel_for(Index parts, FunctionRef<void(Index)> task) {
    parallel_for(parts, parts, task);
  }

  /// Runs task(first, count) over [0, total) in pieces of `piece`, given the cost of one item.
  void for_pieces(Index total, Index piece, double operations_each,
                  FunctionRef<void(Index, Index)> task);

  /// Throws if the call is to stop. Any thread may call it; only the caller's runs the callbacks.
  void checkpoint();

 private:
  friend class FixedParts;
  friend class Stage;
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] int threads() const;

  const Execution& execution_;
  int fixed_parts_ = 0;
  mutable std::atomic<int> threads_;  // 0 until needed: a small call does not ask the system.
  int processors_ = 0;                // Likewise.
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point next_poll_{};
  std::atomic<bool> is_sharing_{false};  // A loop within another stays on its thread.
  std::atomic<bool> stopping_{false};
  std::mutex failure_mutex_;
  std::exception_ptr failure_;  // What stopped the call.
  std::string_view stage_;
  std::atomic<double> fraction_{0};
};

/// While it lasts, work is cut up in one way for any number of threads, so that sums have the same
/// bits. At most 16 threads then have work.
class FixedParts {
 public:
  explicit FixedParts(Context& context)
      : context_(context), before_(std::exchange(context.fixed_parts_, 16)) {}
  FixedParts(const FixedParts&) = delete;
  FixedParts& operator=(const FixedParts&) = delete;
  ~FixedParts() { context_.fixed_parts_ = before_; }

 private:
  Context& context_;
  int before_;
};

/// A named part of the work, reported to the progress callback. One inside another is silent.
class Stage {
 public:
  Stage(Context& context, std::string_view name, double total_work = 1);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  /// Adds to the work done. Like `reach`, it is a checkpoint.
  void advance(double work);
  /// Raises the work done to this much.
  void reach(double work);
  /// Reports the end. The destructor cannot, since the callback may throw.
  void finish();

 private:
  Context& context_;
  double total_work_;
  bool reported_;
};

}  // namespace ordinate::detail
