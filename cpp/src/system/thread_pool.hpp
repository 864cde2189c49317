#pragma once

#include "system/function_ref.hpp"

// The one place that starts threads.
namespace ordinate::detail {

/// Runs `work` on the calling thread and on up to `helpers` workers, and returns when all have
/// left it. Workers that are busy or late do not join, so `work` must share its tasks through a
/// counter. The caller runs `while_waiting` if it has to wait long. Neither may throw.
void run_with_helpers(int helpers, FunctionRef<void()> work, FunctionRef<void()> while_waiting);

/// One turn of a busy wait: a short pause at first, then the core is offered to other threads.
void back_off(long turn);

}  // namespace ordinate::detail
