#pragma once

#include "ordinate/model.hpp"

namespace ordinate::detail {

/// The name of the first field that does not agree with the others, or null. A model that passes
/// is safe to use, whoever wrote its file.
const char* inconsistent_field(const Model& model);

}  // namespace ordinate::detail
