#pragma once

#include <concepts>

namespace ordinate::detail {

/// A callable that is borrowed for the length of one call, without std::function's allocation.
template <class Signature>
class FunctionRef;

template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <std::invocable<Args...> F>
  FunctionRef(const F& function)
      : function_(static_cast<const void*>(&function)),
        call_([](const void* f, Args... args) -> Result {
          return (*static_cast<const F*>(f))(args...);
        }) {}

  Result operator()(Args... args) const { return call_(function_, args...); }

 private:
  const void* function_;
  Result (*call_)(const void*, Args...);
};

}  // namespace ordinate::detail
