#pragma once

#include "ordinate/ordinate.hpp"
#include "system/context.hpp"

// The core is built once for each instruction set, and each build has a table of its functions.
//
// An entry of entries.inc is ORDINATE_ENTRY_IN(namespace, Result, name, (parameters), (arguments),
// its Execution, any parameter that only the public function has). The core defines detail::name,
// with a Context after the parameters.

// NOLINTBEGIN(bugprone-macro-parentheses): they hold types and lists.
#define ORDINATE_LIST(...) __VA_ARGS__
#define ORDINATE_ENTRY(...) ORDINATE_ENTRY_IN(, __VA_ARGS__)

/// For a function with a parameter called `options`, or with an Execution after these parameters.
#define ORDINATE_WITH_OPTIONS(...) ORDINATE_ENTRY(__VA_ARGS__, options.execution)
#define ORDINATE_WITH_EXECUTION(...) \
  ORDINATE_ENTRY(__VA_ARGS__, execution, const Execution& execution)

// Names are overloaded, so an entry's slot in the table is named by its line.
#define ORDINATE_JOIN(a, b) a##b
#define ORDINATE_SLOT_AT(line) ORDINATE_JOIN(line_, line)
#define ORDINATE_SLOT ORDINATE_SLOT_AT(__LINE__)

namespace ordinate::detail {

struct Core {
  const char* eigen_version;
#define ORDINATE_ENTRY_IN(space, Result, name, parameters, ...) \
  Result (*ORDINATE_SLOT)(ORDINATE_LIST parameters, Context&);
#include "api/entries.inc"
#undef ORDINATE_ENTRY_IN
};
// NOLINTEND(bugprone-macro-parentheses)

/// The build in use. Throws UnsupportedProcessor if there is none that can run here.
const Core& chosen_core();

}  // namespace ordinate::detail
