// The table of one build of the core. Unlike its neighbours, it is built for each instruction set.

#include <Eigen/Core>

#include "api/core.hpp"

static_assert(EIGEN_VERSION_AT_LEAST(3, 4, 0), "ordinate needs Eigen 3.4 or later");

namespace ordinate::detail {

#define ORDINATE_ENTRY_IN(space, Result, name, parameters, ...) \
  Result name(ORDINATE_LIST parameters, Context& context);
#include "api/entries.inc"
#undef ORDINATE_ENTRY_IN

// A name of C is the only kind that rename_symbols.cmake leaves.
extern "C" constinit const Core ORDINATE_CORE{
#ifdef EIGEN_VERSION_STRING
    .eigen_version = EIGEN_VERSION_STRING,
#else
    .eigen_version = "3.4." EIGEN_MAKESTRING(EIGEN_MINOR_VERSION),
#endif
#define ORDINATE_ENTRY_IN(space, Result, name, ...) .ORDINATE_SLOT = (name),
#include "api/entries.inc"
};

}  // namespace ordinate::detail
