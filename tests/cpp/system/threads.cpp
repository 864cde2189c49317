// Starting no thread, calls from many at once, and cancellation.

#include <array>
#include <chrono>
#include <filesystem>
#include <future>
#include <iterator>
#include <thread>

#include "support/jobs.hpp"

namespace {

#ifdef __linux__
auto count_threads() {
  return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
}

// It comes first: the threads that other cases start live on.
TEST_CASE("one thread starts none") {
  const Jobs jobs(600);
  // ThreadSanitizer starts a thread of its own along with the first.
  const auto before = std::async(std::launch::async, count_threads).get() - 1;
  const auto settled = [&] {
    // A thread is listed until a moment after it has been joined.
    for (int turn = 0; turn < 1000 && count_threads() > before; ++turn) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return count_threads();
  };
  REQUIRE(settled() == before);
  for (const auto& [name, job] : jobs.all) job({.n_threads = 1});
  CHECK(count_threads() == before);
  jobs.all.at("every axis")({.n_threads = 3});
  CHECK(count_threads() > before);
  ordinate::stop_threads();
  CHECK(settled() == before);
  const auto alone = [](int /*helpers*/, const std::function<void()>& work) { work(); };
  for (const auto& [name, job] : jobs.all) job({.n_threads = 3, .executor = alone});
  CHECK(count_threads() == before);
}
#endif

TEST_CASE("the threads can be stopped during a call, and start again") {
  const Jobs jobs(600);
  const auto& job = jobs.all.at("every axis");
  const double expected = job({.n_threads = 3});
  auto call = std::async(std::launch::async, job, ordinate::Execution{.n_threads = 3});
  while (call.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready)
    ordinate::stop_threads();
  CHECK(call.get() == expected);
  CHECK(job({.n_threads = 3}) == expected);
}

TEST_CASE("the default number of threads") {
  const int usual = ordinate::default_threads();
  const Jobs jobs(600);
  int most = 0;
  const auto counting = [&](int helpers, const std::function<void()>& work) {
    most = std::max(most, helpers);
    work();
  };
  ordinate::set_default_threads(7);
  jobs.all.at("every axis")({.n_threads = -1, .executor = counting});
  CHECK(most == 6);
  ordinate::set_default_threads(-1);
  CHECK(ordinate::default_threads() == usual);
  CHECK_THROWS_AS(ordinate::set_default_threads(0), ordinate::OptionError);
}

TEST_CASE("the host's executor gives the same bits, with its helpers or without") {
  const Jobs jobs(600);
  long loops = 0;
  const auto on_new_threads = [&](int helpers, const std::function<void()>& work) {
    std::vector<std::thread> others(++loops % 2 == 0 ? helpers : 0);
    for (std::thread& other : others) other = std::thread(work);
    work();
    for (std::thread& other : others) other.join();
  };
  for (const auto& [name, job] : jobs.all) {
    CHECK_MESSAGE(job({.n_threads = 5, .executor = on_new_threads}) == job({.n_threads = 5}), name);
  }
  CHECK(loops > 100);
}

TEST_CASE("calls at once agree bit for bit") {
  const Jobs jobs(600);
  for (const auto& [name, job] : jobs.all) {
    const double expected = job({.n_threads = 3});
    std::array<std::future<double>, 3> calls;
    for (auto& call : calls)
      call = std::async(std::launch::async, job, ordinate::Execution{.n_threads = 3});
    for (auto& call : calls) CHECK_MESSAGE(call.get() == expected, name);
  }
}

// The callbacks are polled every tenth of a second, so a pause at a stage's start makes its first
// checkpoint poll.
TEST_CASE("long stages can be cancelled") {
  const Jobs jobs(1100);
  const std::map<std::string, std::string> stages{{"iterating", "Cailliez"},
                                                  {"Cailliez constant", "Cailliez"},
                                                  {"reading", "every axis"},
                                                  {"reducing", "every axis"},
                                                  {"eigenvalues", "every axis"},
                                                  {"eigenvectors", "every axis"},
                                                  {"reducing to a band", "two stages"},
                                                  {"reducing the band", "two stages"},
                                                  {"minimising", "ordinal MDS"},
                                                  {"distances", "distances"}};
  for (const auto& [wanted, name] : stages) {
    CAPTURE(wanted);
    std::string current;
    const auto note = [&](std::string_view stage, double /*fraction*/) {
      current = stage;
      if (stage == wanted) std::this_thread::sleep_for(std::chrono::milliseconds(110));
    };
    const ordinate::Execution execution{
        .n_threads = 1, .progress = note, .cancelled = [&] { return current == wanted; }};
    CHECK_THROWS_AS(jobs.all.at(name)(execution), ordinate::Cancelled);
    CHECK(current == wanted);
  }
}

}  // namespace
