#include "system/resources.hpp"

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <memory>
#include <thread>

#include "ordinate/errors.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

// A control-group file holds a limit, or "max"; a processor quota is followed by its period.
double cgroup_limit(const char* path) {
  std::ifstream file(path);
  double limit = 0;
  double period = 0;
  if (!(file >> limit)) return unlimited;
  return file >> period ? limit / period : limit;
}

double allowed_processors() {
#ifdef __linux__
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) return CPU_COUNT(&mask);
#endif
  return std::thread::hardware_concurrency();
}

double memory_limit() {
  const double physical =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return std::min({physical, cgroup_limit("/sys/fs/cgroup/memory.max"),
                   cgroup_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes")});
}

}  // namespace

int default_threads() {
  if (const char* text = std::getenv("OMP_NUM_THREADS")) {
    const long count = std::strtol(text, nullptr, 10);
    if (count > 0) return static_cast<int>(std::min<long>(count, std::numeric_limits<int>::max()));
  }
  static const double quota = std::ceil(cgroup_limit("/sys/fs/cgroup/cpu.max"));
  return std::max(1, static_cast<int>(std::min(quota, allowed_processors())));
}

bool fits_in_memory(double bytes) {
  constexpr double not_worth_asking = 64e6;
  return bytes < not_worth_asking || bytes < memory_limit();
}

void require_memory(double bytes, const char* job, const char* remedy) {
  if (fits_in_memory(bytes)) return;
  const auto gigabytes = [](double count) { return std::round(count / 1e8) / 10; };
  throw MemoryError(message(job, " needs ", gigabytes(bytes), " GB of memory, and there are ",
                            gigabytes(memory_limit()), " GB: ", remedy));
}

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace ordinate::detail
