#include "pairs/survey.hpp"

#include "kernels/reduce.hpp"

namespace ordinate::detail {
namespace {

// In multiply-adds for each cell.
constexpr double survey_cost = 30;

// The error of these sums must stay below the rounding floor however large n is, so they are
// compensated (Kahan 1965).
template <class T>
void add_compensated(T& sum, T& lost, T term) {
  const T adjusted = term - lost;
  const T total = sum + adjusted;
  lost = (total - sum) - adjusted;
  sum = total;
}

class SumsAccumulator {
 public:
  explicit SumsAccumulator(Index size = 0) : sums_(RowMajor::Zero(2, padded(size))) {}

  void add(const Tile& tile) {
    Packet squares[4] = {};
    for (Index top = 0; top < tile.rows; top += pad_width) {
      Packet across[pad_width] = {};
      for (Index j = 0; j < tile.cols; j += lanes) {
        Packet down[2] = {};
        ORDINATE_UNROLL
        for (Index i = 0; i < pad_width; ++i) {
          const Packet values = load(tile[top + i] + j);
          across[i] += values;
          down[i % 2] += values;
          squares[i % 4] += values * values;
        }
        add_at(tile.col + j, down[0] + down[1]);
      }
      for (Index i = 0; i < pad_width; i += lanes) add_at(tile.row + top + i, sums_of(across + i));
    }
    of_squares_ += sum_of((squares[0] + squares[1]) + (squares[2] + squares[3]));
  }

  void operator+=(const SumsAccumulator& other) {
    sums_.row(0) += other.sums_.row(0);
    of_squares_ += other.of_squares_;
    extremes += other.extremes;
  }

  [[nodiscard]] Sums totals(Index size) const {
    Sums result{.rows = array(sums_.data(), size), .of_squares = 2 * of_squares_};
    double lost = 0;
    for (const double row : result.rows) add_compensated(result.total, lost, row);
    return result;
  }

  Extremes extremes;

 private:
  void add_at(Index first, Packet terms) {
    Packet sum = load(&sums_(0, first));
    Packet lost = load(&sums_(1, first));
    add_compensated(sum, lost, terms);
    store(&sums_(0, first), sum);
    store(&sums_(1, first), lost);
  }

  RowMajor sums_;
  double of_squares_ = 0;
};

void note_entries(const Tile& tile, const Tile& mirror, Extremes& extremes) {
  Packet largest[4] = {};
  Packet asymmetry[4] = {};
  Packet poison[4] = {};
  for (Index top = 0; top < tile.rows; top += 4) {
    for (Index j = 0; j < tile.cols; j += lanes) {
      ORDINATE_UNROLL
      for (Index i = 0; i < 4; ++i) {
        const Packet entries = load(tile[top + i] + j);
        const Packet difference = entries - load(mirror[top + i] + j);
        largest[i] = maximum(largest[i], magnitude(entries));
        asymmetry[i] = maximum(asymmetry[i], magnitude(difference));
        poison[i] += 0.0 * difference;  // NaN from then on, if either side is not finite.
      }
    }
  }
  for (Index i = 1; i < 4; ++i) {
    largest[0] = maximum(largest[0], largest[i]);
    asymmetry[0] = maximum(asymmetry[0], asymmetry[i]);
    poison[0] += poison[i];
  }
  extremes.largest_entry = std::max(extremes.largest_entry, max_of(largest[0]));
  extremes.asymmetry = std::max(extremes.asymmetry, max_of(asymmetry[0]));
  extremes.finite &= sum_of(poison[0]) == 0;
}

void note_dissimilarities(const Tile& tile, Extremes& extremes) {
  Packet lowest[4] = {};
  Packet highest[4] = {};
  for (Index top = 0; top < tile.rows; top += 4) {
    for (Index j = 0; j < tile.cols; j += lanes) {
      ORDINATE_UNROLL
      for (Index i = 0; i < 4; ++i) {
        lowest[i] = minimum(lowest[i], load(tile[top + i] + j));
        highest[i] = maximum(highest[i], load(tile[top + i] + j));
      }
    }
  }
  for (Index i = 1; i < 4; ++i) {
    lowest[0] = minimum(lowest[0], lowest[i]);
    highest[0] = maximum(highest[0], highest[i]);
  }
  extremes.lowest = std::min(extremes.lowest, min_of(lowest[0]));
  extremes.highest = std::max(extremes.highest, max_of(highest[0]));
}

}  // namespace

void Extremes::operator+=(const Extremes& other) {
  largest_entry = std::max(largest_entry, other.largest_entry);
  lowest = std::min(lowest, other.lowest);
  highest = std::max(highest, other.highest);
  asymmetry = std::max(asymmetry, other.asymmetry);
  finite &= other.finite;
}

Survey survey(const Triangle& triangle, TileReader to_dissimilarities, TileReader to_squares,
              Context& context) {
  const Index parts = triangle.parts(survey_cost, context);
  Stage stage(context, "checking");
  const SumsAccumulator all = reduce(parts, context, [&](Index part) {
    SumsAccumulator sums(triangle.size());
    Tile mirror;
    const auto note = [&](Tile& tile, const Rectangle& next) {
      triangle.read(tile);
      triangle.prefetch(next);
      if (triangle.has_mirror()) {
        static_cast<Rectangle&>(mirror) = tile;
        triangle.read_mirror(mirror);
        triangle.prefetch_mirror(next);
      }
      note_entries(tile, triangle.has_mirror() ? mirror : tile, sums.extremes);
      to_dissimilarities(tile);
      note_dissimilarities(tile, sums.extremes);
      to_squares(tile);
      sums.add(tile);
    };
    triangle.for_each_tile(part, parts, stage, note, Mirrors::read);
    return sums;
  });
  stage.finish();
  return {.extremes = all.extremes, .sums = all.totals(triangle.size())};
}

Sums sum_up(const Triangle& triangle, TileReader read_squares, Context& context) {
  const Index parts = triangle.parts(survey_cost / 2, context);
  Stage stage(context, "summing");
  const SumsAccumulator all = reduce(parts, context, [&](Index part) {
    SumsAccumulator sums(triangle.size());
    triangle.for_each_tile(part, parts, stage, [&](Tile& tile, const Rectangle& next) {
      read_squares(tile);
      triangle.prefetch(next);
      sums.add(tile);
    });
    return sums;
  });
  stage.finish();
  return all.totals(triangle.size());
}

}  // namespace ordinate::detail
