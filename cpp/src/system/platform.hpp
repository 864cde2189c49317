#pragma once

#include <filesystem>

// What each operating system does in its own way: see platform_posix.cpp and platform_windows.cpp.
namespace ordinate::detail {

/// Those left by the affinity mask and a container's quota, which may be a fraction.
double processor_limit();
/// Physical memory in bytes, or the limit of a container, job or `ulimit` if that is lower.
double memory_limit();

/// Whether this memory is a mapped file. It is false where the system does not say.
bool is_in_a_file(const void* memory);

/// Before the first thread starts: sees that its code stays loaded, and that a forked child, which
/// has none of the threads, calls `forget`.
void prepare_for_threads(void (*forget)());

// These return false, and leave the cause in errno, if they fail.

/// The file must not exist. A private one can be read by its owner alone.
bool create_file(const std::filesystem::path& path, bool is_private);
bool flush_to_disk(const std::filesystem::path& path);
bool is_writable(const std::filesystem::path& path);

/// As far as this user may. It does nothing if there is no such file.
void copy_owner_and_mode(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace ordinate::detail
