// Starting no thread, calls from many at once, and cancellation.

#include <chrono>
#include <filesystem>
#include <iterator>
#include <thread>

#include "check.hpp"
#include "jobs.hpp"

namespace {

auto count_threads() {
  return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
}

void one_thread_starts_none(const Jobs& jobs) {
  const auto before = count_threads();
  for (const auto& [name, job] : jobs.all) job({.n_threads = 1});
  check(count_threads() == before);
  jobs.all.at("every axis")({.n_threads = 3});
  check(count_threads() > before);
}

void calls_at_once_agree_bit_for_bit(const Jobs& jobs) {
  for (const auto& [name, job] : jobs.all) {
    const double expected = job({.n_threads = 3});
    std::vector<std::jthread> callers(3);
    for (auto& caller : callers) {
      caller = std::jthread([&] { check(job({.n_threads = 3}) == expected, name); });
    }
  }
}

// The callbacks are polled every tenth of a second, so a pause at a stage's start makes its first
// checkpoint poll.
void long_stages_can_be_cancelled(const Jobs& jobs) {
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
    std::string current;
    const auto note = [&](std::string_view stage, double /*fraction*/) {
      current = stage;
      if (stage == wanted) std::this_thread::sleep_for(std::chrono::milliseconds(110));
    };
    const ordinate::Execution execution{
        .n_threads = 1, .progress = note, .cancelled = [&] { return current == wanted; }};
    check(throws<ordinate::Cancelled>([&] { jobs.all.at(name)(execution); }), wanted);
    check(current == wanted, wanted);
  }
}

}  // namespace

int main() {
  const Jobs jobs(600);
  one_thread_starts_none(jobs);
  calls_at_once_agree_bit_for_bit(jobs);
  long_stages_can_be_cancelled(Jobs(1100));
}
