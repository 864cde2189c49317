// One vector leaves too little arithmetic to hide a copy behind. So the cells are centred in
// registers where they lie, and each serves both products while it is in the cache.

#include "tables/vector_pass.hpp"

#include "kernels/reduce.hpp"

namespace ordinate::detail {
namespace {

constexpr Index group = 4;
using Range = std::pair<Index, Index>;

// A few rows of a row-major table, or runs of a few columns of a column-major one.
template <bool AreRows>
struct Lines {
  Packet centres[group];  // Of each column.
  const double* centre;   // Or of each cell of a row.
  const double* starts[group];
  Index length;
  Index step;
  // From a cell to one that will soon be wanted. Rows are gone over twice, and fetch half each
  // time.
  static constexpr Index fetched = AreRows ? group / 2 : group;
  Index ahead;

  // Lines that it lacks repeat the last.
  Lines(const Input& cells, const double* first_centre, Index lines_ahead)
      : centre(first_centre),
        length(cells.cols),
        step(cells.row_stride),
        ahead(lines_ahead * step) {
    for (Index i = 0; i < group; ++i) {
      const Index line = std::min(i, cells.rows - 1);
      starts[i] = &cells(line, 0);
      centres[i] = broadcast(first_centre[AreRows ? 0 : line]);
    }
  }

  // Calls visit(position, packets) along them. Lanes past the end are finite.
  ORDINATE_INLINE void for_packets(const auto& visit) const {
    const auto take = [&](Index at, const auto& read) ORDINATE_INLINE {
      Packet centred[group];
      ORDINATE_UNROLL
      for (Index i = 0; i < group; ++i) {
        centred[i] = read(starts[i] + at) - (AreRows ? load(centre + at) : centres[i]);
      }
      visit(at, centred);
    };
    Index at = 0;
    for (; at + pad_width <= length; at += pad_width) {
      ORDINATE_UNROLL
      for (Index i = 0; i < fetched; ++i) __builtin_prefetch(starts[i] + at + ahead, 0, 2);
      ORDINATE_UNROLL
      for (Index j = 0; j < pad_width; j += lanes)
        take(at + j, [](const double* from) { return load(from); });
    }
    for (; at < length; at += lanes) {
      take(at, [&](const double* from) { return load_first(from, std::min(lanes, length - at)); });
    }
  }

  // With a vector whose padding is 0.
  [[nodiscard]] std::array<double, group> dots(const double* vector) const {
    Packet sums[group] = {};
    for_packets([&](Index at, const Packet* centred) {
      ORDINATE_UNROLL
      for (Index i = 0; i < group; ++i) sums[i] += centred[i] * load(vector + at);
    });
    return {sum_of(sums[0]), sum_of(sums[1]), sum_of(sums[2]), sum_of(sums[3])};
  }

  void add_to(double* sums, const std::array<double, group> by) const {
    for_packets([&](Index at, const Packet* centred) {
      store(sums + at, load(sums + at) + by[0] * centred[0] + by[1] * centred[1] +
                           by[2] * centred[2] + by[3] * centred[3]);
    });
  }
};

struct Pass {
  const Standardised& table;
  const Array& vector;  // Times the factors.
  double* scores;
  Context& context;

  // Notes a row's score, and returns it with its weight.
  [[nodiscard]] double weighted(Index row, double score) const {
    if (scores != nullptr) scores[row] = score;
    return score * table.root_weight(row) * table.root_weight(row);
  }

  [[nodiscard]] Array by_rows(Range rows) const {
    const Index p = table.cols();
    Array sums = Array::Zero(padded(p));
    RowMajor scratch(group, p);
    const Index between_checkpoints = group * (1 + 1'000'000 / p);
    for (Index row = rows.first; row < rows.second; row += group) {
      const Index count = std::min(group, rows.second - row);
      const Input cells = table.reader.stored().view_or_read(scratch.topRows(count), row, 0);
      Lines<true> lines(cells, table.centre.data(), group * (1 + 256 / p));
      std::array<double, group> found = lines.dots(vector.data());
      for (Index i = 0; i < group; ++i) found[i] = i < count ? weighted(row + i, found[i]) : 0;
      lines.ahead += group / 2 * lines.step;
      lines.add_to(sums.data(), found);
      if ((row - rows.first) % between_checkpoints == 0) context.checkpoint();
    }
    return sums;
  }

  // A column-major table is gone through twice, in strips that `parts` threads share.
  void by_columns(Range rows, Index parts, Array& sums) const {
    const Index p = table.cols();
    const Index length = rows.second - rows.first;
    const auto lines_from = [&](Index col, RowMajor& scratch, Index ahead) {
      const Input cells = table.reader.stored().view_or_read(
          scratch.topRows(std::min(group, p - col)), col, rows.first);
      return Lines<false>(cells, &table.centre[col], ahead);
    };
    Array found = reduce(parts, context, [&](Index part) {
      RowMajor scratch(group, length);
      Array own = Array::Zero(padded(length));
      const auto [begin, end] = share(p, part, parts);
      for (Index j = begin; j < end; j += group) {
        lines_from(j, scratch, group)
            .add_to(own.data(), {vector[j], vector[j + 1], vector[j + 2], vector[j + 3]});
      }
      return own;
    });
    for (Index i = 0; i < found.size(); ++i)
      found[i] = i < length ? weighted(rows.first + i, found[i]) : 0;
    context.parallel_for(parts, [&](Index part) {
      RowMajor scratch(group, length);
      const auto [begin, end] = share(p, part, parts);
      // Backwards, from what is still in the cache.
      for (Index j = round_up(end, group) - group; j >= begin && begin < end; j -= group) {
        const auto dots = lines_from(j, scratch, -group).dots(found.data());
        for (Index k = 0; k < group; ++k) sums[j + k] += dots[k];
      }
    });
    context.checkpoint();
  }

  // Long runs matter more than the cache.
  [[nodiscard]] Array by_strips(Range rows, Index parts) const {
    const Index most = std::clamp<Index>(padded(500'000 * parts / table.cols()), 1024, 4096);
    const Index strips = 1 + (rows.second - rows.first) / most;
    Array sums = Array::Zero(vector.size());
    for (Index strip = 0; strip < strips; ++strip) {
      const auto [begin, end] = share(rows.second - rows.first, strip, strips);
      if (begin < end) by_columns({rows.first + begin, rows.first + end}, parts, sums);
    }
    return sums;
  }
};

}  // namespace

void pass_with_vector(const Standardised& table, const double* vector, double* image,
                      double* scores, Context& context) {
  const Index width = table.factor.size();
  const Array scaled = array(vector, width) * table.factor;
  const Pass pass{.table = table, .vector = scaled, .scores = scores, .context = context};
  const Index parts = std::min(context.threads_for(8 * table.cells()), 1 + table.long_side() / 32);
  const bool by_columns = table.reader.is_column_major();
  const Index row_parts = by_columns && table.rows() < 1024 * parts ? 1 : parts;
  array(image, width) =
      table.factor * reduce(row_parts, context, [&](Index part) {
        const Range rows = share(table.rows(), part, row_parts);
        return by_columns ? pass.by_strips(rows, parts / row_parts) : pass.by_rows(rows);
      });
}

}  // namespace ordinate::detail
