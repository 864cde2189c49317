#include "methods/methods.hpp"

namespace ordinate::detail {

const char* const compiled_isa = ORDINATE_ISA_NAME;
const char* const eigen_version = ORDINATE_EIGEN_VERSION;

}  // namespace ordinate::detail
