#pragma once

#include "system/context.hpp"

namespace ordinate {

/// Throws UnsupportedProcessor unless the core can run here.
void check_processor();

}  // namespace ordinate

// NOLINTBEGIN(bugprone-macro-parentheses): they hold types and lists.
#define ORDINATE_LIST(...) __VA_ARGS__

/// Defines a public function, built for the baseline, that checks the processor before any
/// instruction of the core runs. The core defines detail::name, with a Context after the
/// parameters.
#define ORDINATE_ENTRY_IN(space, Result, name, parameters, arguments, how, ...) \
  namespace detail {                                                            \
  Result name(ORDINATE_LIST parameters, Context& context);                      \
  }                                                                             \
  Result space name(ORDINATE_LIST parameters __VA_OPT__(, ) __VA_ARGS__) {      \
    check_processor();                                                          \
    const Execution& chosen = how;                                              \
    detail::Context context(chosen);                                            \
    return detail::name(ORDINATE_LIST arguments, context);                      \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define ORDINATE_ENTRY(...) ORDINATE_ENTRY_IN(, __VA_ARGS__)

/// For a function with a parameter called `options`, or with an Execution after these parameters.
#define ORDINATE_WITH_OPTIONS(...) ORDINATE_ENTRY(__VA_ARGS__, options.execution)
#define ORDINATE_WITH_EXECUTION(...) \
  ORDINATE_ENTRY(__VA_ARGS__, execution, const Execution& execution)
