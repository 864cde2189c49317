#include "remote/held_pairs.hpp"

#include <algorithm>

namespace ordinate::detail {
namespace {

Triangle triangle_of(const Piece& piece) {
  const auto& values = std::get<MatrixView>(piece.values.storage);
  if (piece.row != piece.col) return {values, piece.mirror};
  if (piece.is_condensed) return {values, piece.rows, piece.cols};
  return Triangle(DistanceView::square(values));
}

}  // namespace

HeldPairs::HeldPairs(const Piece& piece) : pairs(triangle_of(piece)), runs(runs_of(piece)) {}

Piece HeldPairs::checked(const Piece& piece, Index size) {
  if (!std::holds_alternative<MatrixView>(piece.values.storage)) {
    refuse("PCoA needs every distance, and a sparse matrix leaves some out");
  }
  const bool is_on_diagonal = piece.row == piece.col && piece.rows <= piece.cols;
  const bool is_above = !piece.is_condensed && piece.row + piece.rows <= piece.col;
  if (piece.col + piece.cols > size || !(is_on_diagonal || is_above)) {
    refuse("the piece at (", piece.row, ", ", piece.col, ") is not in the upper triangle");
  }
  return piece;
}

Piece HeldPairs::by_rows(const Piece& piece) {
  const auto& values = std::get<MatrixView>(piece.values.storage);
  if (piece.row == piece.col || values.row_stride != 1) return piece;
  return {.values = values.transposed(),
          .row = piece.col,
          .col = piece.row,
          .rows = piece.cols,
          .cols = piece.rows,
          .mirror = piece.mirror ? std::optional(piece.mirror->transposed()) : std::nullopt};
}

std::vector<HeldPairs::Run> HeldPairs::runs_of(const Piece& piece) {
  if (piece.row == piece.col) return {{.first = piece.col, .count = piece.cols, .own = 0}};
  return {{.first = piece.row, .count = piece.rows, .own = 0},
          {.first = piece.col, .count = piece.cols, .own = padded(piece.rows)}};
}

RowMajor HeldPairs::gather(const Eigen::Map<const RowMajor>& block) const {
  RowMajor own = RowMajor::Zero(padded(pairs.size), block.cols());
  for (const Run& run : runs) {
    own.middleRows(run.own, run.count) = block.middleRows(run.first, run.count);
  }
  return own;
}

Index HeldPairs::in_whole(Index object) const {
  const Run& run = object < runs.back().own ? runs.front() : runs.back();
  return run.first + object - run.own;
}

ObjectSums::ObjectSums(std::span<const Piece> pieces, Index width) {
  std::vector<HeldPairs::Run> runs;
  for (const Piece& piece : pieces)
    std::ranges::copy(HeldPairs::runs_of(piece), back_inserter(runs));
  std::ranges::sort(runs, {}, &HeldPairs::Run::first);
  for (const HeldPairs::Run& run : runs) {
    if (stretches_.empty() || stretches_.back().end < run.first) {
      stretches_.push_back({.first = run.first, .end = run.first});
    }
    stretches_.back().end = std::max(stretches_.back().end, run.first + run.count);
  }
  for (Stretch& stretch : stretches_) stretch.sums.setZero(stretch.end - stretch.first, width);
}

void ObjectSums::add(const HeldPairs& piece, const Input& rows) {
  for (const HeldPairs::Run& run : piece.runs) {
    Stretch& stretch = *std::ranges::upper_bound(stretches_, run.first, {}, &Stretch::end);
    stretch.sums.middleRows(run.first - stretch.first, run.count) +=
        Eigen::Map<const RowMajor>(&rows(run.own, 0), run.count, rows.cols);
  }
}

void ObjectSums::write(Writer& reply) const {
  reply << stretches_.size();
  for (const Stretch& stretch : stretches_) reply << stretch.first << stretch.sums;
}

void ObjectSums::read(Reader& reply, Eigen::Map<RowMajor> block) {
  for (auto left = reply.next<Index>(); left > 0; --left) {
    const auto first = reply.next<Index>();
    const auto sums = reply.matrix();
    block.middleRows(first, sums.rows()) += sums;
  }
}

}  // namespace ordinate::detail
