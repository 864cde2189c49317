#pragma once

#include <string_view>

#include "ordinate/export.hpp"

namespace ordinate {

struct BuildInfo {
  std::string_view version;
  std::string_view isa;  ///< "baseline", "avx2" or "avx512".
  int default_threads = 1;
  std::string_view compiler;
  std::string_view eigen;
};

ORDINATE_API BuildInfo build_info();

/// Whether this processor can run a build for "baseline", "avx2" or "avx512".
ORDINATE_API bool processor_supports(std::string_view isa);

}  // namespace ordinate
