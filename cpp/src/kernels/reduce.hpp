#pragma once

#include <utility>
#include <vector>

#include "kernels/arrays.hpp"
#include "system/context.hpp"

// Each part has its own result, and they are added in order. So a sum depends on the number of
// parts, but not on which threads took them.
namespace ordinate::detail {

/// How many parts a pass is cut into, and how many threads take them: by default, one each.
struct Parts {
  Index count;
  Index threads;

  Parts(Index n) : count(n), threads(n) {}
  Parts(Index n, Index n_threads) : count(n), threads(n_threads) {}
};

template <class T>
T sum_in_order(std::vector<T> partial) {
  for (const T& part : std::span(partial).subspan(1)) partial[0] += part;
  return std::move(partial[0]);
}

/// The sum, by +=, of what task(part) returns.
auto reduce(Parts parts, Context& context, const auto& task) {
  std::vector<decltype(task(0))> partial(parts.count);
  context.parallel_for(parts.count, parts.threads, [&](Index part) { partial[part] = task(part); });
  return sum_in_order(std::move(partial));
}

/// Adds the first `length` values of the other buffers to those of buffer(0).
void sum_buffers(Index buffers, Index length, Context& context, const auto& buffer) {
  if (buffers == 1) return;
  const Index piece = std::max<Index>(512, padded(16'384 / buffers));
  context.for_pieces(length, piece, 4 * static_cast<double>(buffers), [&](Index at, Index count) {
    for (Index part = 1; part < buffers; ++part) {
      array(buffer(0) + at, count) += array(buffer(part) + at, count);
    }
  });
}

/// For buffers that last from pass to pass: task(part) writes `length` values at buffer(part), and
/// their sums end in the first buffer.
void reduce_in_place(Parts parts, Index length, Context& context, const auto& buffer,
                     const auto& task) {
  context.parallel_for(parts.count, parts.threads, task);
  sum_buffers(parts.count, length, context, buffer);
}

}  // namespace ordinate::detail
