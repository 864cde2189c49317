#pragma once

#include <vector>

#include "pairs/stored_pairs.hpp"
#include "remote/messages.hpp"

namespace ordinate::detail {

/// A piece of a distance matrix, as a small matrix of its own objects.
class HeldPairs {
 public:
  /// `count` of the whole's objects from `first` on, which are the piece's from `own` on.
  struct Run {
    Index first;
    Index count;
    Index own;
  };

  /// The whole has `size` objects. A column-major block is read faster as its own mirror image,
  /// but its objects are then out of order.
  HeldPairs(const Piece& piece, Index size, bool in_order)
      : HeldPairs(in_order ? checked(piece, size) : by_rows(checked(piece, size))) {}

  static std::vector<Run> runs_of(const Piece& piece);
  /// The piece's rows of a block that has one for each object, padded with zeros.
  [[nodiscard]] RowMajor gather(const Eigen::Map<const RowMajor>& block) const;
  [[nodiscard]] Index in_whole(Index object) const;

  StoredPairs pairs;
  std::vector<Run> runs;

 private:
  explicit HeldPairs(const Piece& piece);
  static Piece checked(const Piece& piece, Index size);
  static Piece by_rows(const Piece& piece);
};

/// Sums of rows that belong to objects. It keeps, and sends, only those that its pieces have.
class ObjectSums {
 public:
  ObjectSums(std::span<const Piece> pieces, Index width);

  void add(const HeldPairs& piece, const Input& rows);
  void write(Writer& reply) const;
  /// Adds what `write` wrote to a block with a row for each object.
  static void read(Reader& reply, Eigen::Map<RowMajor> block);

 private:
  struct Stretch {
    Index first;
    Index end;
    RowMajor sums{};
  };
  std::vector<Stretch> stretches_;
};

}  // namespace ordinate::detail
