#pragma once

#include <filesystem>

#include "ordinate/export.hpp"

// How the library writes a file. A failure of the system is a std::filesystem::filesystem_error.
namespace ordinate {

class ORDINATE_API ReadOnlyError : public std::filesystem::filesystem_error {
 public:
  using filesystem_error::filesystem_error;
};

/// Throws if something is there that must not be replaced: a folder, a device or a read-only file.
ORDINATE_API void check_replaceable(const std::filesystem::path& path);

/// An empty file beside the target. `commit` puts it in the target's place, with that one's owner
/// and mode; else it is removed. So the target appears whole or not at all.
class ORDINATE_API Draft {
 public:
  explicit Draft(const std::filesystem::path& target);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { discard(); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void commit();
  void discard() noexcept;

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;
};

}  // namespace ordinate
