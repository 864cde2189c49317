// The linker sends each allocation of the library here, to be counted or refused.

#include <atomic>

#include "support/jobs.hpp"

namespace {

std::atomic<long> allocations{0};
std::atomic<long> refused{-1};

bool is_granted() { return allocations++ != refused; }

TEST_CASE("placing a few rows allocates nothing") {
  const Eigen::MatrixXd d = manhattan(Eigen::MatrixXd::Random(1200, 6));
  const Eigen::MatrixXf table = Eigen::MatrixXf::Random(40, 1500);
  const auto map = ordinate::pcoa(ordinate::DistanceView::square(d),
                                  {.n_components = 3, .correction = ordinate::Correction::lingoes});
  const auto components = ordinate::pca(table, {.n_components = 3});
  const ordinate::Model model = ordinate::model_of(components);
  for (const ordinate::Index m : {1, 2, 5, 17, 32}) {
    Eigen::VectorXd objects(3 * m);
    Eigen::VectorXd rows(3 * m);
    Eigen::VectorXf floats(3 * m);
    const long before = allocations;
    ordinate::transform(map, d.topRows(m), objects);
    ordinate::transform(components, table.topRows(m), rows);
    ordinate::transform(model, table.topRows(m), floats);
    const long after = allocations;
    CHECK(before > 0);
    CHECK(after == before);
    CHECK(objects[3 * m - 1] == near(map.coordinates(m - 1, 2), 1e-6));
    CHECK(rows[3 * m - 1] == near(components.coordinates(m - 1, 2)));
    CHECK(floats[3 * m - 1] == near(components.coordinates(m - 1, 2), 1e-6));
  }
}

TEST_CASE("a stack allocates nothing for each item") {
  namespace batch = ordinate::batch;
  const Eigen::MatrixXd d = manhattan(Eigen::MatrixXd::Random(32, 6));
  Eigen::MatrixXd flat = Eigen::MatrixXd::Random(30, 3);
  flat.col(2) = flat.col(0) + flat.col(1);
  const auto count_for = [&](ordinate::Index items) {
    const long before = allocations;
    batch::symmetric_eigen({.first = d, .items = items}, {.execution = {.n_threads = 1}});
    batch::pcoa({.first = d, .items = items}, {.execution = {.n_threads = 1}});
    batch::pca({.first = flat, .items = items}, {.execution = {.n_threads = 1}});
    return allocations - before;
  };
  const long few = count_for(3);
  CHECK(few > 0);
  CHECK(count_for(300) == few);
}

// Under AddressSanitizer this also shows that nothing leaks or is freed twice.
void refuse_allocations_in_turn(Eigen::Index n, long most_tries) {
  const Jobs jobs(n);
  const ordinate::Execution execution{.n_threads = 2};
  for (const auto& [name, job] : jobs.all) {
    CAPTURE(name);
    allocations = 0;
    const double expected = job(execution);
    const long count = allocations;
    long failures = 0;
    // Counted, and checked later: a check may itself allocate.
    long wrong_answers = 0;
    for (long at = 0; at < count; at += 1 + count / most_tries) {
      allocations = 0;
      refused = at;
      try {
        if (job(execution) != expected) ++wrong_answers;
      } catch (const std::bad_alloc&) {
        ++failures;
      }
    }
    refused = -1;
    CHECK(failures > 0);
    CHECK(wrong_answers == 0);
    CHECK(job(execution) == expected);
  }
}

TEST_CASE("any allocation may fail") {
  refuse_allocations_in_turn(90, 400);
  refuse_allocations_in_turn(450, 12);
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
