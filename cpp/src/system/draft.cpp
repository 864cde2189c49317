// Files that appear whole or not at all.

#include "ordinate/draft.hpp"

#include <random>

#include "system/file_errors.hpp"
#include "system/message.hpp"
#include "system/platform.hpp"

namespace ordinate {
namespace {

namespace fs = std::filesystem;

// Through links, even one whose file is not there yet.
fs::path real_path(fs::path path) {
  for (;;) {
    path = fs::weakly_canonical(fs::absolute(path));
    if (!fs::is_symlink(path)) return path;
    path = path.parent_path() / fs::read_symlink(path);
  }
}

}  // namespace

void check_replaceable(const fs::path& path) {
  const fs::file_status status = fs::status(path);
  if (!fs::exists(status)) return;
  if (!fs::is_regular_file(status)) {
    detail::refuse(detail::name_of(path), " is not a plain file: write to another");
  }
  // Renaming a draft over the file would get round its permissions.
  constexpr auto writing =
      fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if (!detail::is_writable(path) || (status.permissions() & writing) == fs::perms::none) {
    throw ReadOnlyError("the file is read-only", path,
                        std::make_error_code(std::errc::permission_denied));
  }
}

Draft::Draft(const fs::path& target) {
  check_replaceable(target);
  target_ = real_path(target);
  std::random_device random;
  path_ = target_.parent_path() / detail::message(".", std::hex, random(), random());
  if (!detail::create_file(path_, fs::exists(target_)))
    detail::fail_on_file("cannot write", target);
}

void Draft::commit() {
  // Else a power cut could leave the new name on an empty file.
  if (!detail::flush_to_disk(path_)) detail::fail_on_file("cannot write", target_);
  detail::copy_owner_and_mode(target_, path_);
  fs::rename(path_, target_);
  path_.clear();
}

void Draft::discard() noexcept {
  std::error_code ignored;
  if (!path_.empty()) fs::remove(path_, ignored);
  path_.clear();
}

}  // namespace ordinate
