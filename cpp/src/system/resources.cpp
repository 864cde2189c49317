#include "system/resources.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <string>
#include <thread>

#include "ordinate/errors.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

// NaN if the file is absent or holds "max" or -1, all of which mean that there is no limit.
double number_in(const std::string& path, int position = 0) {
  std::ifstream file(path);
  double number = 0;
  for (int i = 0; i <= position; ++i) file >> number;
  return file && number > 0 ? number : std::numeric_limits<double>::quiet_NaN();
}

// The least that `read` finds in the folders of this process's control groups and their parents. A
// container sees its own group at the top, and a scheduler's job lies further down.
double cgroup_limit(const std::string& controller, double (*read)(const std::string& folder)) {
  double limit = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string id, names, path;
       std::getline(std::getline(std::getline(groups, id, ':'), names, ':'), path);) {
    if (!names.empty() && ("," + names + ",").find("," + controller + ",") == std::string::npos) {
      continue;
    }
    const std::string top = "/sys/fs/cgroup/" + (names.empty() ? names : controller);
    for (path += '/'; !path.empty(); path.erase(path.rfind('/', path.size() - 2) + 1)) {
      limit = std::fmin(limit, read(top + path));
      if (path.size() == 1) break;
    }
  }
  return limit;
}

// Each of these reads the files of version 2 and of version 1.
double memory_of_group(const std::string& folder) {
  return std::fmin(number_in(folder + "memory.max"), number_in(folder + "memory.limit_in_bytes"));
}

double processors_of_group(const std::string& folder) {
  return std::fmin(
      number_in(folder + "cpu.max") / number_in(folder + "cpu.max", 1),
      number_in(folder + "cpu.cfs_quota_us") / number_in(folder + "cpu.cfs_period_us"));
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
  const auto ulimit = [](auto resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 ? static_cast<double>(limit.rlim_cur) : unlimited;
  };
  return std::min(
      {physical, ulimit(RLIMIT_AS), ulimit(RLIMIT_DATA), cgroup_limit("memory", memory_of_group)});
}

std::string describe_need(double bytes, const char* job) {
  const auto gigabytes = [](double count) { return std::round(count / 1e8) / 10; };
  return message(job, " needs ", gigabytes(bytes), " GB of memory, and there are ",
                 gigabytes(memory_limit()), " GB");
}

}  // namespace

int default_threads() {
  if (const char* text = std::getenv("OMP_NUM_THREADS")) {
    const long count = std::strtol(text, nullptr, 10);
    if (count > 0) return static_cast<int>(std::min<long>(count, std::numeric_limits<int>::max()));
  }
  return available_processors();
}

int available_processors() {
  // Not a guarded static: a child forked while another thread held the guard would wait for ever.
  static constinit std::atomic<double> quota{0};
  if (quota == 0) quota = std::ceil(cgroup_limit("cpu", processors_of_group));
  return std::max(1, static_cast<int>(std::min(quota.load(), allowed_processors())));
}

bool fits_in_memory(double bytes) {
  constexpr double not_worth_asking = 64e6;
  return bytes < not_worth_asking || bytes < memory_limit();
}

void require_memory(double bytes, const char* job, const char* remedy) {
  if (!fits_in_memory(bytes)) throw MemoryError(message(describe_need(bytes, job), ": ", remedy));
}

void require_memory(double bytes, const char* job, Remedy remedy) {
  if (!fits_in_memory(bytes)) throw MemoryError(describe_need(bytes, job), remedy);
}

}  // namespace ordinate::detail
