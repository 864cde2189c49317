// What a writer of distance files needs.

#include <charconv>
#include <string>

#include "pairs/distance_matrix.hpp"
#include "pairs/stored_pairs.hpp"
#include "system/message.hpp"

namespace ordinate::detail {

void check_distances(const DistanceView& view, Context& context) {
  StoredPairs pairs(view);
  const DistanceMatrix checked(pairs, Similarity::none, Correction::none, context);
}

std::vector<std::string> rows_as_text(const DistanceView& view, Index first, Index count,
                                      char delimiter, Context& context) {
  const Index n = view.size();
  if (first < 0 || count < 0 || count > n - first) refuse("the matrix has only ", n, " rows");
  constexpr Index longest_cell = 25;
  const Triangle triangle(view);
  const RowReader square(view.storage());
  std::vector<std::string> lines(count);
  context.for_pieces(count, 8, 500 * static_cast<double>(n), [&](Index top, Index rows) {
    std::vector<double> values(n);
    std::string text(n * longest_cell, ' ');
    for (Index i = top; i < top + rows; ++i) {
      if (view.is_condensed()) {
        values[first + i] = 0;
        triangle.read_across(values.data(), first + i, 0, n);
      } else {
        square.read(values.data(), first + i, 0, n);
      }
      char* end = text.data();
      for (const double value : values) {
        *end++ = delimiter;
        end = std::to_chars(end, end + longest_cell - 1, std::isnan(value) ? not_a_number : value)
                  .ptr;
      }
      lines[i].assign(text.data(), end);
    }
  });
  return lines;
}

}  // namespace ordinate::detail
