#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "system/paging.hpp"
#include "system/platform.hpp"

namespace ordinate::detail {

double processor_limit() {
  DWORD_PTR own = 0;
  DWORD_PTR all = 0;
  // A mask covers one group of 64, so it counts only if it leaves some out.
  if (GetProcessAffinityMask(GetCurrentProcess(), &own, &all) != 0 && own != all) {
    return std::popcount(own);
  }
  return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

double memory_limit() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  auto limit = static_cast<double>(status.ullTotalPhys);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
  QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job, nullptr);
  const auto lower_to = [&](DWORD flag, SIZE_T bytes) {
    if ((job.BasicLimitInformation.LimitFlags & flag) != 0)
      limit = std::min(limit, static_cast<double>(bytes));
  };
  lower_to(JOB_OBJECT_LIMIT_PROCESS_MEMORY, job.ProcessMemoryLimit);
  lower_to(JOB_OBJECT_LIMIT_JOB_MEMORY, job.JobMemoryLimit);
  return limit;
}

bool is_in_a_file(const void* memory) {
  MEMORY_BASIC_INFORMATION region{};
  return VirtualQuery(memory, &region, sizeof region) != 0 && region.Type == MEM_MAPPED;
}

void request_pages(const std::byte* first, std::ptrdiff_t bytes) {
  WIN32_MEMORY_RANGE_ENTRY range{const_cast<std::byte*>(first), static_cast<SIZE_T>(bytes)};
  PrefetchVirtualMemory(GetCurrentProcess(), 1, &range, 0);
}

// Large pages need a privilege that programs seldom have.
void prefer_huge_pages(const void* /*memory*/, std::size_t /*bytes*/) {}

void prepare_for_threads(void (*forget)()) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<LPCWSTR>(forget), &module);
}

// Who may read a new file is up to its folder.
bool create_file(const std::filesystem::path& path, bool /*is_private*/) {
  const int file = _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL, _S_IREAD | _S_IWRITE);
  return file >= 0 && _close(file) == 0;
}

bool flush_to_disk(const std::filesystem::path& path) {
  const int file = _wopen(path.c_str(), _O_WRONLY);
  if (file < 0) return false;
  const bool flushed = _commit(file) == 0;
  return _close(file) == 0 && flushed;
}

bool is_writable(const std::filesystem::path& path) { return _waccess(path.c_str(), W_OK) == 0; }

void copy_owner_and_mode(const std::filesystem::path& from, const std::filesystem::path& to) {
  constexpr SECURITY_INFORMATION access_list = DACL_SECURITY_INFORMATION;
  DWORD bytes = 0;
  GetFileSecurityW(from.c_str(), access_list, nullptr, 0, &bytes);
  std::vector<std::byte> descriptor(bytes);
  if (bytes > 0 &&
      GetFileSecurityW(from.c_str(), access_list, descriptor.data(), bytes, &bytes) != 0) {
    SetFileSecurityW(to.c_str(), access_list, descriptor.data());
  }
}

}  // namespace ordinate::detail
