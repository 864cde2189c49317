// The linker sends each allocation of the library here, to be counted or refused.

#include <array>
#include <atomic>

#include "check.hpp"
#include "jobs.hpp"

namespace {

std::atomic<long> allocations{0};
std::atomic<long> refused{-1};

bool is_granted() { return allocations++ != refused; }

void projecting_one_row_allocates_nothing() {
  const Eigen::MatrixXd d = manhattan(Eigen::MatrixXd::Random(1200, 6));
  const Eigen::MatrixXf table = Eigen::MatrixXf::Random(30, 1500);
  const auto map = ordinate::pcoa(ordinate::DistanceView::square(d),
                                  {.n_components = 3, .correction = ordinate::Correction::lingoes});
  const auto components = ordinate::pca(table, {.n_components = 3});
  std::array<double, 3> object{};
  std::array<double, 3> row{};
  const long before = allocations;
  ordinate::transform(map, d.row(7), object);
  ordinate::transform(components, table.row(7), row);
  check(before > 0 && allocations == before);
  check(near(object[2], map.coordinates(7, 2), 1e-6) && near(row[2], components.coordinates(7, 2)));
}

// Under AddressSanitizer this also shows that nothing leaks or is freed twice.
void any_allocation_may_fail(Eigen::Index n, long most_tries) {
  const Jobs jobs(n);
  const ordinate::Execution execution{.n_threads = 2};
  for (const auto& [name, job] : jobs.all) {
    allocations = 0;
    const double expected = job(execution);
    const long count = allocations;
    long failures = 0;
    for (long at = 0; at < count; at += 1 + count / most_tries) {
      allocations = 0;
      refused = at;
      failures += throws<std::bad_alloc>([&] { check(job(execution) == expected, name); }) ? 1 : 0;
    }
    refused = -1;
    check(failures > 0 && job(execution) == expected, name);
  }
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): the linker's names.
extern "C" {
void* __real_malloc(std::size_t bytes);
void* __real_calloc(std::size_t count, std::size_t bytes);
void* __real__Znwm(std::size_t bytes);
void* __real__ZnwmSt11align_val_t(std::size_t bytes, std::align_val_t alignment);

void* __wrap_malloc(std::size_t bytes) { return is_granted() ? __real_malloc(bytes) : nullptr; }
void* __wrap_calloc(std::size_t count, std::size_t bytes) {
  return is_granted() ? __real_calloc(count, bytes) : nullptr;
}
void* __wrap__Znwm(std::size_t bytes) {
  return is_granted() ? __real__Znwm(bytes) : throw std::bad_alloc();
}
void* __wrap__ZnwmSt11align_val_t(std::size_t bytes, std::align_val_t alignment) {
  return is_granted() ? __real__ZnwmSt11align_val_t(bytes, alignment) : throw std::bad_alloc();
}
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)

int main() {
  projecting_one_row_allocates_nothing();
  any_allocation_may_fail(90, 400);
  any_allocation_may_fail(450, 12);
}
