#pragma once

namespace ordinate::detail {

/// What the kernels, and all above them, were built with.
extern const char* const compiled_isa;
extern const char* const eigen_version;

}  // namespace ordinate::detail
