// Linux and macOS. The files of /proc and /sys are absent on macOS, which then has no such limits.

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <fstream>
#include <limits>
#include <memory>
#include <sstream>
#include <string>
#include <thread>

#include "system/paging.hpp"
#include "system/platform.hpp"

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

}  // namespace

double processor_limit() {
  // Not a guarded static: a child forked while another thread held the guard would wait for ever.
  static constinit std::atomic<double> quota{0};
  if (quota == 0) quota = cgroup_limit("cpu", processors_of_group);
  return std::min(quota.load(), allowed_processors());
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

// Each line of the map is "start-end permissions offset device inode path".
bool is_in_a_file(const void* memory) {
  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  std::ifstream maps("/proc/self/maps");
  for (std::string text; std::getline(maps, text);) {
    if (address >= std::stoull(text.substr(text.find('-') + 1, 16), nullptr, 16)) continue;
    std::string skipped;
    std::uint64_t inode = 0;
    std::istringstream(text) >> skipped >> skipped >> skipped >> skipped >> inode;
    return inode != 0;
  }
  return false;
}

void request_pages(const std::byte* first, std::ptrdiff_t bytes) {
  const auto into_page = reinterpret_cast<std::uintptr_t>(first) % sysconf(_SC_PAGESIZE);
  madvise(const_cast<std::byte*>(first) - into_page, bytes + into_page, MADV_WILLNEED);
}

void prefer_huge_pages([[maybe_unused]] const void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  void* first = const_cast<void*>(memory);
  if (std::align(huge_page, huge_page, first, bytes) != nullptr) {
    madvise(first, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
}

// The linker's -z nodelete keeps the code loaded.
void prepare_for_threads(void (*forget)()) { pthread_atfork(nullptr, nullptr, forget); }

bool create_file(const std::filesystem::path& path, bool is_private) {
  const int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666);
  return file >= 0 && close(file) == 0;
}

bool flush_to_disk(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool flushed = fsync(file) == 0 || errno == EINVAL;  // Some file systems cannot.
  return close(file) == 0 && flushed;
}

bool is_writable(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

void copy_owner_and_mode(const std::filesystem::path& from, const std::filesystem::path& to) {
  struct stat old{};
  if (stat(from.c_str(), &old) != 0) return;
  // A user may keep the group, and only root the owner.
  for (const uid_t owner : {static_cast<uid_t>(-1), old.st_uid}) {
    [[maybe_unused]] const int failed = chown(to.c_str(), owner, old.st_gid);
  }
  chmod(to.c_str(), old.st_mode & 0777U);
}

}  // namespace ordinate::detail
