#include "kernels/cross_products.hpp"

#include <algorithm>

#include "kernels/products.hpp"
#include "kernels/reduce.hpp"

namespace ordinate::detail {
namespace {

template <class T>
constexpr Index band = (has_32_registers ? 4 : 3) * pad_width_of<T>;

// Each thread has its own sums while they are small in all, since strips and sums that move between
// cores can cost a third more. Else they share one matrix, block by block.
bool has_private_sums(Index rows, Index cols, Index parts) {
  if (parts > 4) return cols <= 256;
  return cols <= 512 || (cols <= 2048 && rows >= 2 * parts * cols);
}

// Rows of the matrix as T, and the exact sums of their squares if that is float.
template <class T>
class Strip {
 public:
  Strip(Index height, Index cols, Index parts)
      : cols_(cols), read_(workspace(height, padded_stride(cols))) {
    read_.rightCols(read_.cols() - cols).setZero();
    if (!is_rounded) return;
    rounded_ = workspace<T>(height, padded_stride<T>(cols));
    rounded_.rightCols(rounded_.cols() - cols).setZero();
    squares.setZero(parts, padded_stride(cols));
  }

  // Its rows from `top` on. Calls that overlap in time have their own `slot`.
  Prefetcher fill(Index top, Index count, Index slot, const auto& read) {
    const Prefetcher next = read(Output(read_.block(top, 0, count, cols_)));
    if constexpr (is_rounded) {
      for (Index first = top; first < top + count; first += pad_width) {
        for (Index j = 0; j < cols_; j += lanes) {
          Packet sum{};
          for (Index i = first; i < std::min(first + pad_width, top + count); ++i) {
            const Packet values = load(&read_(i, j));
            sum += values * values;
            store_rounded(&rounded_(i, j), values);
          }
          store(&squares(slot, j), load(&squares(slot, j)) + sum);
        }
      }
    }
    return next;
  }

  [[nodiscard]] Strided<const T> rows(Index count) const {
    if constexpr (is_rounded) {
      return rounded_.topLeftCorner(count, cols_);
    } else {
      return read_.topLeftCorner(count, cols_);
    }
  }

  RowMajor squares;

 private:
  static constexpr bool is_rounded = std::same_as<T, float>;
  Index cols_;
  RowMajor read_;
  RowMajorOf<T> rounded_;
};

// Adds a strip's products to rows [top, bottom) of one band of columns, on and above the diagonal.
template <class T>
void add_block(RowMajor& sums, const Strided<const T>& strip, Index left, Index top, Index bottom,
               Prefetcher& next) {
  const Index right = std::min(left + band<T>, padded_for<T>(strip.cols));
  const auto add = [&](Index first, Index end, Index from) {
    const double share = static_cast<double>(2 * (end - first) * (right - from)) /
                         static_cast<double>(strip.cols * strip.cols);
    multiply(sums.block(first, from, end - first, right - from), Update::add,
             strip.block(0, first, strip.rows, end - first).transposed(),
             strip.block(0, from, strip.rows, right - from), next, share);
  };
  if (top < left) add(top, std::min(left, bottom), left);
  for (top = std::max(top, left); top < std::min(right, bottom); top += pad_width_of<T>) {
    add(top, std::min(top + pad_width_of<T>, strip.cols), top);
  }
}

struct Partial {
  RowMajor upper;
  Array diagonal;  // Exact, where the others come from floats.

  void operator+=(const Partial& other) {
    upper += other.upper;
    diagonal += other.diagonal;
  }
};

template <class T>
RowMajor room_for_sums(Index cols) {
  return workspace(cols, padded_for<T>(cols) | pad_width);
}

template <class T>
Partial with_private_sums(Index rows, Index cols, Index parts, StripReader read, Stage& stage,
                          Context& context) {
  const Index height =
      std::min(rows, cols <= 64 ? 64 : std::min<Index>(round_up(cols / 4, 128), 256));
  return reduce(parts, context, [&](Index part) {
    RowMajor sums = room_for_sums<T>(cols);
    sums.setZero();
    Strip<T> strip(height, cols, 1);
    const auto [begin, end] = share(rows, part, parts);
    for (Index first = begin; first < end; first += height) {
      const Index count = std::min(height, end - first);
      Prefetcher next =
          strip.fill(0, count, 0, [&](const Output& to) { return read(part, to, first); });
      for (Index left = 0; left < cols; left += band<T>) {
        add_block(sums, strip.rows(count), left, 0, cols, next);
      }
      if ((first - begin) / height % 16 == 15) stage.advance(16.0 * static_cast<double>(height));
    }
    return Partial{std::move(sums), strip.squares.colwise().sum()};
  });
}

template <class T>
Partial with_shared_sums(Index rows, Index cols, Index parts, StripReader read, Stage& stage,
                         Context& context) {
  // Many threads should meet less often, but the strip must stay in the cache.
  const Index height =
      std::min(rows, padded(std::max<Index>(256, std::min(16 * parts, 330'000 / cols))));
  // A block spans a band, and as many rows as leave several blocks for each thread.
  const Index bands = (cols + band<T> - 1) / band<T>;
  const Index block_rows = round_up(1 + bands * cols / (4 * parts), 48);
  std::vector<std::pair<Index, Index>> blocks;
  for (Index left = (bands - 1) * band<T>; left >= 0; left -= band<T>) {
    for (Index top = 0; top < std::min(cols, left + band<T>); top += block_rows) {
      blocks.emplace_back(left, top);
    }
  }
  RowMajor sums = room_for_sums<T>(cols);
  context.for_pieces(cols, 64, 10 * static_cast<double>(cols),
                     [&](Index top, Index count) { sums.middleRows(top, count).setZero(); });
  const Index readers = std::min(parts, 1 + (height - 1) / 16);
  Strip<T> strip(height, cols, readers);
  for (Index first = 0; first < rows; first += height) {
    const Index count = std::min(height, rows - first);
    context.parallel_for(readers, [&](Index part) {
      const auto [begin, end] = share(count, part, readers);
      const Index row = first + begin;
      if (begin == end) return;
      strip.fill(begin, end - begin, part, [&](const Output& to) { return read(part, to, row); });
    });
    context.parallel_for(std::ssize(blocks), parts, [&](Index i) {
      const auto [left, top] = blocks[i];
      Prefetcher nothing;
      add_block(sums, strip.rows(count), left, top, std::min(cols, top + block_rows), nothing);
      context.checkpoint();
    });
    stage.advance(static_cast<double>(count));
  }
  return {std::move(sums), strip.squares.colwise().sum()};
}

template <class T>
Partial upper_sums(Index rows, Index cols, StripReader read, Stage& stage, Context& context) {
  const Index parts = cross_product_parts(rows, cols, context);
  return (has_private_sums(rows, cols, parts)
              ? with_private_sums<T>
              : with_shared_sums<T>)(rows, cols, parts, read, stage, context);
}

// The diagonal's sums only grow, so theirs are the largest errors, and they stand for the rest.
double correct_diagonal(RowMajor& sums, const Array& diagonal) {
  double squared_errors = 0;
  double varying = 0;
  for (Index j = 0; j < sums.rows(); ++j) {
    const double exact = diagonal[j];
    if (exact != 0) {
      squared_errors += std::pow(sums(j, j) / exact - 1, 2);
      ++varying;
    }
    sums(j, j) = exact;
  }
  return std::max(std::sqrt(squared_errors / varying), float_epsilon / 64);
}

}  // namespace

// A part must have enough rows to be worth clearing and adding its sums.
Index cross_product_parts(Index rows, Index cols, const Context& context) {
  const double cells = static_cast<double>(rows) * static_cast<double>(cols);
  const Index parts = context.threads_for(cells * (static_cast<double>(cols) / 2 + 10));
  return has_private_sums(rows, cols, parts) ? std::min(parts, 2 + rows / 1024) : parts;
}

void mirror_upper(Output matrix, Context& context) {
  const Index size = matrix.rows;
  context.for_pieces(
      size, 4 * pad_width, 5 * static_cast<double>(size), [&](Index top, Index count) {
        transpose(matrix.block(top, 0, count, top), matrix.block(0, top, top, count));
        for (Index i = top; i < top + count; ++i) {
          for (Index j = top; j < i; ++j) matrix(i, j) = matrix(j, i);
        }
      });
}

CrossProducts cross_products(Index rows, Index cols, StripReader read, bool in_floats,
                             Context& context) {
  Stage stage(context, "covariances", static_cast<double>(rows));
  auto [sums, diagonal] =
      (in_floats ? upper_sums<float> : upper_sums<double>)(rows, cols, read, stage, context);
  const double error = in_floats ? correct_diagonal(sums, diagonal) : 0;
  mirror_upper(sums, context);
  stage.finish();
  return {.values = std::move(sums), .error = error};
}

}  // namespace ordinate::detail
