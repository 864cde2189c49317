#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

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

}  // namespace ordinate::detail
