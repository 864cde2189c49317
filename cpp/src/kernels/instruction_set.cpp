#include "kernels/instruction_set.hpp"

#include <Eigen/Core>

static_assert(EIGEN_VERSION_AT_LEAST(3, 4, 0), "ordinate needs Eigen 3.4 or later");

namespace ordinate::detail {

const char* const compiled_isa = ORDINATE_ISA_NAME;
#ifdef EIGEN_VERSION_STRING
const char* const eigen_version = EIGEN_VERSION_STRING;
#else
const char* const eigen_version = "3.4." EIGEN_MAKESTRING(EIGEN_MINOR_VERSION);
#endif

}  // namespace ordinate::detail
