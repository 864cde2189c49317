#pragma once

#include <cerrno>
#include <filesystem>
#include <string>

namespace ordinate::detail {

/// In UTF-8.
inline std::string name_of(const std::filesystem::path& path) {
  const std::u8string name = path.u8string();
  return {name.begin(), name.end()};
}

[[noreturn]] inline void fail_on_file(const char* problem, const std::filesystem::path& path) {
  throw std::filesystem::filesystem_error(problem, path,
                                          std::error_code(errno, std::generic_category()));
}

}  // namespace ordinate::detail
