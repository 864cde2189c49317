#pragma once

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <source_location>
#include <string_view>

inline void check(bool holds, std::string_view detail = "",
                  std::source_location where = std::source_location::current()) {
  if (holds) return;
  std::cerr << where.file_name() << ':' << where.line() << ": check failed " << detail << '\n';
  std::abort();
}

inline bool near(double actual, double expected, double tolerance = 1e-9) {
  return std::abs(actual - expected) <= tolerance * std::abs(expected);
}

/// Whether the call throws an Error whose message holds `text`.
template <class Error>
bool throws(const auto& call, std::string_view text = "") {
  try {
    call();
  } catch (const Error& error) {
    return std::string_view(error.what()).find(text) != std::string_view::npos;
  }
  return false;
}
