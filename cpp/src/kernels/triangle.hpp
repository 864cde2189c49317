#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/arrays.hpp"
#include "kernels/elements.hpp"
#include "system/context.hpp"

namespace ordinate::detail {

struct Rectangle {
  Index row = 0;
  Index col = 0;
  Index rows = 0;
  Index cols = 0;
};

/// A small rectangle of a matrix as doubles, padded with zeros to whole cache lines both ways.
struct Tile : Rectangle {
  static constexpr Index max_rows = 16;
  static constexpr Index stride = 64;

  double* operator[](Index i) { return values + i * stride; }
  const double* operator[](Index i) const { return values + i * stride; }

  /// Calls visit(first, count) on runs that together make up the padded rows.
  void for_each_run(const auto& visit) {
    if (cols == stride) return visit(values, rows * stride);
    for (Index i = 0; i < rows; ++i) visit((*this)[i], padded(cols));
  }

  alignas(64) double values[max_rows * stride];
};

/// Fills in the values of a tile whose rectangle is set.
using TileReader = FunctionRef<void(Tile&)>;

/// The cells of one task in a pass. What it sums for its rows and for its columns goes to two slots
/// of a ShareSums, where no other share writes for the same objects.
struct Share : Rectangle {
  Index row_slot = 0;
  Index col_slot = 0;
};

/// The shares of a pass, largest first.
struct Shares : std::vector<Share> {
  Index slots = 1;
  Index threads = 1;
};

/// Whether a pass also reads the cells that face its tiles across the diagonal.
enum class Mirrors : std::uint8_t { skipped, read };

/// The strict upper triangle of a stored symmetric matrix, or a part of it, whatever its layout and
/// type.
///
/// Tiles follow the storage: in a column-major matrix they lie below the diagonal, and entry (i, j)
/// of a tile is the caller's (j, i). Cells of a tile outside the triangle are 0.
class Triangle {
 public:
  /// Tiles are visited a strip of this many rows at a time.
  static constexpr Index strip_rows = 128;
  /// A tile is announced this many visits before its own, to be fetched.
  static constexpr std::size_t tiles_ahead = 2;

  explicit Triangle(const DistanceView& view);
  /// The first `rows` rows of a condensed matrix of `size` objects.
  Triangle(const MatrixView& pairs, Index rows, Index size);
  /// The top right corner of a matrix, from column `first_col()` on, and the block that faces it.
  Triangle(const MatrixView& block, const std::optional<MatrixView>& mirror);

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index first_col() const { return first_col_; }
  [[nodiscard]] ElementType type() const { return storage_.type; }
  [[nodiscard]] bool is_condensed() const { return condensed_; }
  [[nodiscard]] bool is_transposed() const { return transposed_; }
  [[nodiscard]] bool has_mirror() const { return mirror_.has_value(); }
  [[nodiscard]] bool is_in_memory() const { return residence_ == Residence::memory; }
  /// What each pass reads from disk.
  [[nodiscard]] double streamed_bytes() const {
    return residence_ == Residence::streamed_file ? bytes() : 0;
  }
  [[nodiscard]] Index element_bytes() const { return elements_.bytes; }

  /// The caller's entry (row, col), on either side of the diagonal. Slow.
  [[nodiscard]] double at(Index row, Index col) const;
  /// Zeros if the input is condensed.
  [[nodiscard]] Array diagonal() const;
  [[nodiscard]] const std::byte* address(Index row, Index col) const {
    const Index offset = condensed_
                             ? condensed_index(size_, row, col) * storage_.col_stride
                             : row * storage_.row_stride + (col - first_col_) * storage_.col_stride;
    return static_cast<const std::byte*>(storage_.data) + offset * elements_.bytes;
  }

  [[nodiscard]] Source source(Index row, Index col) const {
    const Index step = storage_.col_stride;
    return {.first = address(row, col),
            .col_step = step,
            .row_step = condensed_ ? (size_ - row - 2) * step : storage_.row_stride,
            .row_step_change = condensed_ ? -step : 0};
  }

  void read(Tile& tile) const;
  /// (entry + shift)^2
  void read_squares(Tile& tile, double shift) const;
  /// That less `offset`, as floats in the tile's layout.
  void read_rough_squares(float* to, const Rectangle& tile, double shift, double offset) const;
  /// The entries between an object and `count` objects from `first` on, from whichever side of the
  /// diagonal is the faster. Its own entry is left as it is if the input is condensed.
  void read_across(double* to, Index object, Index first, Index count) const;
  /// Reads the cells that face the tile across the diagonal.
  void read_mirror(Tile& tile) const;
  void zero_outside(Tile& tile) const { zero_outside(tile.values, tile); }
  template <class T>
  void zero_outside(T* values, const Rectangle& tile) const;
  void prefetch(const Rectangle& cells) const;
  [[nodiscard]] Prefetcher mirror_prefetcher(const Rectangle& cells) const;

  static bool is_clear_of_diagonal(const Rectangle& tile) {
    return tile.col >= tile.row + tile.rows || tile.col + tile.cols <= tile.row;
  }

  struct Run {
    Index first;
    Index count;
  };
  /// The columns of the tile's row i that lie in the triangle, counted within the tile.
  [[nodiscard]] Run run(const Rectangle& tile, Index i) const {
    const Index diagonal = tile.row + i - tile.col;
    if (transposed_) return {.first = 0, .count = std::clamp<Index>(diagonal, 0, tile.cols)};
    const Index first = std::clamp<Index>(diagonal + 1, 0, tile.cols);
    return {.first = first, .count = tile.cols - first};
  }

  /// Cuts up a pass, given the multiply-adds for one cell.
  [[nodiscard]] Shares shares(double operations_each, const Context& context) const;

  /// Visits the tiles of one share, each with the rectangle of a later one.
  void for_each_tile(const Shares& shares, Index which, Stage& stage,
                     FunctionRef<void(Tile&, const Rectangle& next)> visit,
                     Mirrors mirrors = Mirrors::skipped) const;

  /// A whole pass that sums nothing, as a stage of this name.
  void for_all_tiles(std::string_view name, double operations_each, Context& context,
                     FunctionRef<void(Tile&, const Rectangle& next)> visit) const {
    const Shares all = shares(operations_each, context);
    Stage stage(context, name);
    context.parallel_for(std::ssize(all), all.threads,
                         [&](Index i) { for_each_tile(all, i, stage, visit); });
    stage.finish();
  }

 private:
  class Walk;

  template <class T>
  void read_with(T* values, const Rectangle& tile, const auto& read_rows) const;
  [[nodiscard]] double cells() const;
  [[nodiscard]] double bytes() const;
  [[nodiscard]] Shares bands(Index threads) const;
  [[nodiscard]] Shares squares(Index threads) const;

  MatrixView storage_;
  ElementReader elements_;
  Index size_;
  Index rows_;
  Index first_col_ = 0;
  bool condensed_ = false;
  bool transposed_ = false;
  std::optional<RowReader> mirror_;
  Residence residence_ = Residence::memory;
};

}  // namespace ordinate::detail
