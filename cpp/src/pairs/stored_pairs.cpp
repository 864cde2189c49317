#include "pairs/stored_pairs.hpp"

#include <cmath>

#include "kernels/reduce.hpp"

namespace ordinate::detail {
namespace {

// Judges a cell above the diagonal. What it returns may be the cell that faces it.
std::optional<FaultyCell> judge(const FaultyCell& cell, Fault fault, double tolerance,
                                const Reading& reading) {
  const auto [row, col, entry, facing] = cell;
  bool here = false;
  bool opposite = false;
  switch (fault) {
    case Fault::not_finite:
      here = !std::isfinite(entry);
      opposite = !std::isfinite(facing);
      break;
    case Fault::bad_gap:
      opposite = std::isinf(facing);
      here = std::isinf(entry) || (!opposite && std::isnan(entry) != std::isnan(facing));
      break;
    case Fault::negative:
      here = reading.conversion.dissimilarity(entry, reading.diagonal[row], reading.diagonal[col]) <
             -tolerance;
      break;
    case Fault::asymmetric: here = std::abs(entry - facing) > tolerance; break;
  }
  if (here) return cell;
  if (opposite) return FaultyCell{.row = col, .col = row, .entry = facing, .facing = entry};
  return std::nullopt;
}

}  // namespace

StoredPairs::StoredPairs(const Triangle& triangle)
    : PairSource(triangle.size(), triangle.type(), triangle.is_condensed()),
      triangle_(triangle),
      product_(triangle_) {}

void StoredPairs::to_dissimilarities(Tile& tile, const Reading& reading) const {
  if (reading.conversion.similarity == Similarity::none) return;
  for (Index i = 0; i < tile.rows; ++i) {
    reading.conversion.to_dissimilarities(tile[i], tile.cols, reading.diagonal[tile.row + i],
                                          &reading.diagonal[tile.col]);
  }
  triangle_.zero_outside(tile);
}

void StoredPairs::to_power(Tile& tile, Power power, const Conversion& conversion) const {
  tile.for_each_run([&](double* run, Index count) {
    if (power == Power::squares) {
      conversion.to_squares(run, count);
    } else {
      conversion.to_distances(run, count);
    }
  });
  triangle_.zero_outside(tile);
}

void StoredPairs::read(Tile& tile, Power power, const Reading& reading) const {
  if (power == Power::squares && reading.conversion.only_squares()) {
    triangle_.read_squares(tile, reading.conversion.constant);
    return;
  }
  triangle_.read(tile);
  to_dissimilarities(tile, reading);
  to_power(tile, power, reading.conversion);
}

Array StoredPairs::squares_to_last(const Reading& reading) const {
  const Index last = size - 1;
  Array values = Array::Zero(size);
  for (Index i = 0; i < last; ++i) values[i] = triangle_.at(i, last);
  reading.conversion.to_dissimilarities(values.data(), last, reading.diagonal[last],
                                        reading.diagonal.data());
  reading.conversion.to_squares(values.data(), last);
  return values;
}

Survey StoredPairs::survey(const Reading& reading, Context& context) {
  return detail::survey(
      triangle_, [&](Tile& tile) { to_dissimilarities(tile, reading); },
      [&](Tile& tile) { to_power(tile, Power::squares, reading.conversion); },
      sampled_start(triangle_, reading, start_kind_, context), context);
}

Sums StoredPairs::sum_up(const Reading& reading, Context& context) {
  return detail::sum_up(
      triangle_, [&](Tile& tile) { read(tile, Power::squares, reading); }, context);
}

const RowMajor& StoredPairs::multiply(Power power, const Reading& reading, const RowMajor& x,
                                      Context& context) {
  return product_([&](Tile& tile) { read(tile, power, reading); }, x, context);
}

template <class T>
void StoredPairs::read_squares_less(T* to, Tile& tile, double offset,
                                    const Reading& reading) const {
  if constexpr (std::same_as<T, float>) {
    if (reading.conversion.only_squares()) {
      triangle_.read_rough_squares(to, tile, reading.conversion.constant, offset);
      return;
    }
  }
  read(tile, Power::squares, reading);
  for (Index i = 0; i < tile.rows; ++i) {
    for (Index j = 0; j < tile.cols; j += lanes) {
      store_rounded(to + i * Tile::stride + j, load(tile[i] + j) - offset);
    }
  }
  triangle_.zero_outside(to, tile);
}

const RowMajor& StoredPairs::multiply_roughly(double offset, const Reading& reading,
                                              const RowMajor& x, Context& context) {
  return product_.roughly(
      [&](float* to, Tile& tile) { read_squares_less(to, tile, offset, reading); }, x, context);
}

Array StoredPairs::forms(Form form, double offset, const Reading& reading, Input x,
                         Context& context) {
  const auto cells = [&](double* to, Tile& tile) { read_squares_less(to, tile, offset, reading); };
  return triangle_forms<double>(triangle_, cells, form, x, context);
}

Array StoredPairs::rough_forms(Form form, double offset, const Reading& reading, FloatInput x,
                               Context& context) const {
  const auto cells = [&](float* to, Tile& tile) { read_squares_less(to, tile, offset, reading); };
  return triangle_forms<float>(triangle_, cells, form, x, context);
}

Array StoredPairs::rough_forms(const GroupSums& groups, double offset, const Reading& reading,
                               Context& context) const {
  const auto cells = [&](float* to, Tile& tile) { read_squares_less(to, tile, offset, reading); };
  return groups.of(triangle_, cells, context);
}

FirstFault StoredPairs::find(Fault fault, double tolerance, const Reading& reading,
                             Context& context) {
  const Shares shares = triangle_.shares(100, context);
  Stage stage(context, "searching");
  const FirstFault first_of_all =
      reduce({std::ssize(shares), shares.threads}, context, [&](Index part) {
        FirstFault found;
        Tile mirror;
        const auto search = [&](Tile& tile, const Rectangle& /*next*/) {
          if (found && found->row < std::min(tile.row, tile.col)) return;
          static_cast<Rectangle&>(mirror) = tile;
          triangle_.read(tile);
          triangle_.read_mirror(mirror);
          for (Index i = 0; i < tile.rows; ++i) {
            const auto [first, count] = triangle_.run(tile, i);
            for (Index j = first; j < first + count; ++j) {
              const FaultyCell cell{.row = std::min(tile.row + i, tile.col + j),
                                    .col = std::max(tile.row + i, tile.col + j),
                                    .entry = tile[i][j],
                                    .facing = mirror[i][j]};
              found += judge(cell, fault, tolerance, reading);
            }
          }
        };
        triangle_.for_each_tile(shares, part, stage, search, Mirrors::read);
        return found;
      });
  stage.finish();
  return first_of_all;
}

}  // namespace ordinate::detail
