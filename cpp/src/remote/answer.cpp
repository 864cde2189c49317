#include "remote/messages.hpp"

namespace ordinate::detail {

Message answer(Span<const double> request, Span<const Piece> pieces, Context& context) {
  for (const Piece& piece : pieces) {
    const Index pairs = condensed_index(piece.cols, piece.rows, piece.rows + 1);
    const bool fills = piece.is_condensed
                           ? piece.values.rows() == 1 && piece.values.cols() == pairs
                           : piece.values.rows() == piece.rows && piece.values.cols() == piece.cols;
    const bool is_faced =
        !piece.mirror || (piece.mirror->rows == piece.cols && piece.mirror->cols == piece.rows);
    if (!fills || !is_faced || piece.rows < 1 || piece.row < 0 || piece.col < 0) {
      refuse("the piece at (", piece.row, ", ", piece.col, ") should be ", piece.rows, " x ",
             piece.cols, ", but its values or its mirror have another shape");
    }
  }
  Holder holder{.request = Reader(request), .pieces = pieces, .context = context};
  return holder.request.next<Subject>() == Subject::distances ? answer_for_distances(holder)
                                                              : answer_for_table(holder);
}

}  // namespace ordinate::detail
