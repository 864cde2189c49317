// The public functions, which pass each call to the build of the core that is in use.

#include "api/core.hpp"

namespace ordinate {

// NOLINTBEGIN(bugprone-macro-parentheses): they hold types and lists.
#define ORDINATE_ENTRY_IN(space, Result, name, parameters, arguments, how, ...)   \
  Result space name(ORDINATE_LIST parameters __VA_OPT__(, ) __VA_ARGS__) {        \
    const Execution& chosen = how;                                                \
    detail::Context context(chosen);                                              \
    return detail::chosen_core().ORDINATE_SLOT(ORDINATE_LIST arguments, context); \
  }
// NOLINTEND(bugprone-macro-parentheses)
#include "api/entries.inc"

}  // namespace ordinate
