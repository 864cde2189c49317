#pragma once

// IWYU pragma: begin_exports
#include "ordinate/build_info.hpp"
#include "ordinate/distances.hpp"
#include "ordinate/errors.hpp"
#include "ordinate/interpretation.hpp"
#include "ordinate/mds.hpp"
#include "ordinate/pca.hpp"
#include "ordinate/pcoa.hpp"
#include "ordinate/remote.hpp"
#include "ordinate/rules.hpp"
#include "ordinate/symmetric_eigen.hpp"
// IWYU pragma: end_exports
