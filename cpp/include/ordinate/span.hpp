#pragma once

#include <ranges>
#include <span>
#include <stdexcept>
#include <type_traits>

namespace ordinate {

/// An Eigen vector, or a matrix that is stored row by row. A column-major one would be filled in
/// the wrong order, so it does not compile.
template <class M>
concept EigenRun =
    M::InnerStrideAtCompileTime == 1 && (M::IsVectorAtCompileTime != 0 || M::IsRowMajor != 0);

/// A std::span that can also be made from Eigen's vectors.
template <class T>
struct Span : std::span<T> {
  Span() = default;
  Span(T* first, std::size_t count) : std::span<T>(first, count) {}

  template <std::convertible_to<std::span<T>> Range>
    requires(!EigenRun<std::remove_cvref_t<Range>>)
  Span(Range&& range) : std::span<T>(std::forward<Range>(range)) {}

  template <class M>
    requires EigenRun<std::remove_cvref_t<M>> && requires(M& matrix) {
      { matrix.data() } -> std::convertible_to<T*>;
    }
  Span(M&& matrix) : std::span<T>(matrix.data(), static_cast<std::size_t>(matrix.size())) {
    if (matrix.outerSize() > 1 && matrix.outerStride() != matrix.innerSize()) {
      throw std::invalid_argument("the rows of the block must follow one another in memory");
    }
  }
};

}  // namespace ordinate

template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<ordinate::Span<T>> = true;
