#include "system/thread_pool.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "ordinate/execution.hpp"
#include "system/platform.hpp"

namespace ordinate::detail {
namespace {

using Clock = std::chrono::steady_clock;

// Long enough to bridge the serial steps between two parallel ones; waking takes about 50 us.
constexpr std::chrono::microseconds spin_time{300};
constexpr long turns_before_yielding = 256;
constexpr std::size_t cache_line = 64;

class Pool {
 public:
  bool try_acquire() { return !busy_.exchange(true, std::memory_order_acquire); }

  void run_and_release(int helpers, FunctionRef<void()> work, FunctionRef<void()> while_waiting) {
    grow_to(helpers);
    work_ = &work;
    finished_.store(0, std::memory_order_relaxed);
    seats_.store(helpers);
    if (sleepers_.load() > 0) {
      const std::scoped_lock lock(mutex_);
      for (int i = 0; i < helpers; ++i) wake_.notify_one();
    }
    work();
    const int joined = helpers - seats_.exchange(0);
    for (long turn = 0; finished_.load(std::memory_order_acquire) < joined; ++turn) {
      back_off(turn);
      if (turn > turns_before_yielding) while_waiting();
    }
    work_ = nullptr;
    busy_.store(false, std::memory_order_release);
  }

  void stop_and_release() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    wake_.notify_all();
    for (std::thread& worker : workers_) worker.join();
    workers_.clear();
    stopping_ = false;
    busy_.store(false, std::memory_order_release);
  }

 private:
  void grow_to(int helpers) {
    try {
      while (std::ssize(workers_) < helpers) workers_.emplace_back([this] { serve(); });
    } catch (const std::exception&) {
      return;  // The system refuses more threads: those that exist do the work.
    }
  }

  bool take_seat() {
    int seats = seats_.load(std::memory_order_relaxed);
    return seats > 0 && seats_.compare_exchange_strong(seats, seats - 1);
  }

  // Returns false if the worker is to end instead.
  bool wait_for_seat() {
    auto deadline = Clock::now() + spin_time;
    for (long turn = 0; !take_seat(); ++turn) {
      back_off(turn);
      if (turn < turns_before_yielding || Clock::now() < deadline) continue;
      std::unique_lock lock(mutex_);
      if (stopping_) return false;
      ++sleepers_;
      if (seats_.load() == 0) wake_.wait(lock);
      --sleepers_;
      deadline = Clock::now() + spin_time;
    }
    return true;
  }

  void serve() {
    while (wait_for_seat()) {
      (*work_)();
      finished_.fetch_add(1, std::memory_order_release);
    }
  }

  alignas(cache_line) std::atomic<int> seats_{0};
  std::atomic<int> finished_{0};
  const FunctionRef<void()>* work_ = nullptr;
  alignas(cache_line) std::atomic<bool> busy_{false};
  std::atomic<int> sleepers_{0};
  bool stopping_ = false;
  std::vector<std::thread> workers_;
  std::mutex mutex_;
  std::condition_variable wake_;
};

// Never destroyed, since its workers outlive main(). A forked child has none of them, and may
// inherit a locked mutex, so it forgets the pool and makes its own.
Pool& shared_pool() {
  static std::atomic<Pool*> current{nullptr};
  Pool* pool = current.load();
  if (pool != nullptr) return *pool;
  prepare_for_threads([] { current.store(nullptr); });
  auto fresh = std::make_unique<Pool>();
  return current.compare_exchange_strong(pool, fresh.get()) ? *fresh.release() : *pool;
}

}  // namespace

void run_with_helpers(int helpers, FunctionRef<void()> work, FunctionRef<void()> while_waiting) {
  Pool& pool = shared_pool();
  if (pool.try_acquire()) {
    pool.run_and_release(helpers, work, while_waiting);
  } else {
    work();
  }
}

void back_off(long turn) {
  if (turn >= turns_before_yielding) {
    std::this_thread::yield();
    return;
  }
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

}  // namespace ordinate::detail

void ordinate::stop_threads() {
  detail::Pool& pool = detail::shared_pool();
  for (long turn = 0; !pool.try_acquire(); ++turn) detail::back_off(turn);
  pool.stop_and_release();
}
