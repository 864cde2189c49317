#include "system/context.hpp"

#include <algorithm>
#include <exception>

#include "ordinate/errors.hpp"
#include "system/resources.hpp"
#include "system/thread_pool.hpp"

namespace ordinate::detail {
namespace {

constexpr std::chrono::milliseconds poll_interval{100};
// A few microseconds of work: less is not worth handing to another core.
constexpr double operations_per_thread = 1.5e5;

}  // namespace

Context::Context(const Execution& execution)
    : execution_(execution), threads_(std::max(0, execution.n_threads.value_or(0))) {
  if (execution.n_threads) check_threads(*execution.n_threads);
}

int Context::threads() const {
  if (threads_ == 0) threads_ = default_threads();
  return threads_;
}

Index Context::threads_for(double operations) const {
  const double useful = operations / operations_per_thread;
  if (useful < 2) return 1;
  return static_cast<Index>(std::min<double>(useful, fixed_parts_ > 0 ? fixed_parts_ : threads()));
}

void Context::parallel_for(Index count, Index threads, FunctionRef<void(Index)> task) {
  threads = std::min(threads, count);
  if (threads > 1 && fixed_parts_ > 0) threads = std::min<Index>(threads, this->threads());
  if (threads <= 1) {
    for (Index i = 0; i < count; ++i) task(i);
    return;
  }
  std::atomic<Index> next{0};
  const auto keeping_first_failure = [&](const auto& step) {
    try {
      step();
    } catch (...) {
      const std::scoped_lock lock(failure_mutex_);
      if (!stopping_.exchange(true)) failure_ = std::current_exception();
    }
  };
  const auto take_tasks = [&] {
    for (Index i = next++; i < count && !stopping_; i = next++) task(i);
  };
  const auto work = [&] { keeping_first_failure(take_tasks); };
  const auto while_waiting = [&] {
    if (!stopping_) keeping_first_failure([&] { checkpoint(); });
  };
  if (is_sharing_.exchange(true)) {
    work();
  } else {
    if (execution_.executor) {
      execution_.executor(static_cast<int>(threads - 1), std::cref(work));
    } else {
      if (processors_ == 0) processors_ = threads > 2 ? available_processors() : 0;
      const Index helpers = std::min<Index>(threads, std::max(2, processors_)) - 1;
      run_with_helpers(static_cast<int>(helpers), work, while_waiting);
    }
    is_sharing_ = false;
  }
  if (!stopping_) return;
  // Loops may be nested, and the outermost is the caller's.
  if (std::this_thread::get_id() != caller_) throw Cancelled();
  const std::scoped_lock lock(failure_mutex_);
  std::rethrow_exception(failure_);
}

void Context::for_pieces(Index total, Index piece, double operations_each,
                         FunctionRef<void(Index, Index)> task) {
  const Index threads = threads_for(static_cast<double>(total) * operations_each);
  parallel_for((total + piece - 1) / piece, threads, [&](Index i) {
    if (i > 0) checkpoint();
    task(i * piece, std::min(piece, total - i * piece));
  });
}

void Context::checkpoint() {
  if (stopping_.load(std::memory_order_relaxed)) throw Cancelled();
  if (!execution_.progress && !execution_.cancelled) return;
  if (std::this_thread::get_id() != caller_) return;
  const auto now = Clock::now();
  if (now < next_poll_) return;
  const bool first = next_poll_ == Clock::time_point{};
  next_poll_ = now + poll_interval;
  if (first) return;
  if (execution_.cancelled && execution_.cancelled()) throw Cancelled();
  if (execution_.progress && !stage_.empty()) {
    // Only a stage's end reports 1.
    execution_.progress(stage_, std::min(0.999, fraction_.load()));
  }
}

Stage::Stage(Context& context, std::string_view name, double total_work)
    : context_(context),
      total_work_(total_work),
      reported_(context.execution_.progress && context.stage_.empty()) {
  if (!reported_) return;
  context.execution_.progress(name, 0);
  context.stage_ = name;
  context.fraction_ = 0;
}

Stage::~Stage() {
  if (reported_) context_.stage_ = {};
}

void Stage::advance(double work) {
  if (reported_) context_.fraction_ += work / total_work_;
  context_.checkpoint();
}

void Stage::reach(double work) {
  if (reported_) context_.fraction_ = std::max(context_.fraction_.load(), work / total_work_);
  context_.checkpoint();
}

void Stage::finish() {
  if (!reported_) return;
  const std::string_view name = context_.stage_;
  context_.stage_ = {};
  reported_ = false;
  context_.execution_.progress(name, 1);
}

}  // namespace ordinate::detail
