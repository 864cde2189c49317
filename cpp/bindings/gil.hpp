#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <exception>
#include <thread>

// When Python exits, it ends each daemon thread that asks for the GIL by unwinding its stack. In
// pybind11's guards that aborts the process, so here such a thread sleeps until the end instead.
namespace ordinate::bindings {

void unless_exiting(const auto& call) {
  try {
    call();
  } catch (const std::exception&) {
    throw;
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

struct Release {
  PyThreadState* state = PyEval_SaveThread();
  ~Release() {
    unless_exiting([this] { PyEval_RestoreThread(state); });
  }
};

/// For a function that is bound as it is, or for a call within a binding.
using WithoutGil = pybind11::call_guard<Release>;
auto released(const auto& call) {
  const Release release;
  return call();
}

/// For a callback from the core.
void with_gil(const auto& call) {
  struct Hold {
    PyGILState_STATE state{};
    ~Hold() { PyGILState_Release(state); }
  } hold;
  unless_exiting([&] {
    hold.state = PyGILState_Ensure();
    call();
  });
}

}  // namespace ordinate::bindings
