#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

#include "ordinate/errors.hpp"

namespace ordinate::detail {

/// Joins text and numbers for an error message.
template <class... Parts>
std::string message(const Parts&... parts) {
  std::ostringstream text;
  text.precision(10);
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw std::invalid_argument(message(parts...));
}

inline void require_positive(const char* option, Index value) {
  if (value < 1) throw OptionError(option, message("must be at least 1, got ", value));
}

}  // namespace ordinate::detail
