#include "pairs/survey.hpp"

#include "kernels/triangle_product.hpp"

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

// Among the sums, a cache line of what was lost follows each line of objects.
Index place_of(Index object) { return object + round_down(object, pad_width); }

void add_at(RowMajor& sums, Index first, Packet terms) {
  double* at = sums.data() + place_of(first);
  Packet sum = load(at);
  Packet lost = load(at + pad_width);
  add_compensated(sum, lost, terms);
  store(at, sum);
  store(at + pad_width, lost);
}

// Returns the sum of the tile's squares.
double add_sums(const Tile& tile, const ShareSums::Targets& sums) {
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
      add_at(sums.of_cols, tile.col + j, down[0] + down[1]);
    }
    for (Index i = 0; i < pad_width; i += lanes) {
      add_at(sums.of_rows, tile.row + top + i, sums_of(across + i));
    }
  }
  return sum_of((squares[0] + squares[1]) + (squares[2] + squares[3]));
}

Sums totals(const RowMajor& sums, Index size, double of_squares) {
  Sums result{.rows = Array(size), .of_squares = 2 * of_squares};
  double lost = 0;
  for (Index i = 0; i < size; ++i) {
    result.rows[i] = sums(place_of(i));
    add_compensated(result.total, lost, result.rows[i]);
  }
  return result;
}

struct Findings {
  Extremes extremes;
  double of_squares = 0;

  void operator+=(const Findings& other) {
    extremes += other.extremes;
    of_squares += other.of_squares;
  }
};

// The tiles of a strip lie one below the other, so their mirror images make longer runs together.
// Each tile fetches its part of those of the next column of tiles.
Rectangle facing_ahead(const Rectangle& tile, const Share& share, Index size) {
  constexpr Index cols = Tile::stride * Tile::max_rows / Triangle::strip_rows;
  const Index within = (tile.row - share.row) % Triangle::strip_rows;
  const Index col = tile.col + tile.cols + within / Tile::max_rows * cols;
  const Index row = tile.row - within;
  return {.row = row,
          .col = col,
          .rows = std::min(Triangle::strip_rows, size - row),
          .cols = std::min(cols, std::min(size, share.col + share.cols) - col)};
}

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
              RowMajor block, Context& context) {
  const Shares shares = triangle.shares(survey_cost, context);
  const bool multiplies = block.size() > 0;
  ShareSums sums;
  ShareSums product;
  sums.begin(shares, padded(triangle.size()), 2);
  product.begin(shares, padded(triangle.size()), block.cols());
  Stage stage(context, "checking");
  const Findings all = reduce({std::ssize(shares), shares.threads}, context, [&](Index i) {
    const ShareSums::Targets own_sums = sums.open(shares[i]);
    const ShareSums::Targets own_product = product.open(shares[i]);
    Findings found;
    Tile mirror;
    const auto note = [&](Tile& tile, const Rectangle& next) {
      Prefetcher facing =
          triangle.mirror_prefetcher(facing_ahead(tile, shares[i], triangle.size()));
      // Memory is kept busy through every step.
      constexpr double fifth = 0.2;
      facing.fetch(fifth);
      triangle.read(tile);
      facing.fetch(fifth);
      if (triangle.has_mirror()) {
        static_cast<Rectangle&>(mirror) = tile;
        triangle.read_mirror(mirror);
      }
      facing.fetch(fifth);
      note_entries(tile, triangle.has_mirror() ? mirror : tile, found.extremes);
      facing.fetch(fifth);
      to_dissimilarities(tile);
      note_dissimilarities(tile, found.extremes);
      to_squares(tile);
      facing.fetch(fifth);
      found.of_squares += add_sums(tile, own_sums);
      if (multiplies) {
        add_tile_product(triangle, tile, next, block, own_product);
      } else {
        triangle.prefetch(next);
      }
    };
    triangle.for_each_tile(shares, i, stage, note, Mirrors::read);
    return found;
  });
  stage.finish();
  return {.extremes = all.extremes,
          .sums = totals(sums.total(context), triangle.size(), all.of_squares),
          .block = std::move(block),
          .product = std::move(product.total(context))};
}

Sums sum_up(const Triangle& triangle, TileReader read_squares, Context& context) {
  const Shares shares = triangle.shares(survey_cost / 2, context);
  ShareSums sums;
  sums.begin(shares, padded(triangle.size()), 2);
  Stage stage(context, "summing");
  const double of_squares = reduce({std::ssize(shares), shares.threads}, context, [&](Index i) {
    const ShareSums::Targets own = sums.open(shares[i]);
    double total = 0;
    triangle.for_each_tile(shares, i, stage, [&](Tile& tile, const Rectangle& next) {
      read_squares(tile);
      triangle.prefetch(next);
      total += add_sums(tile, own);
    });
    return total;
  });
  stage.finish();
  return totals(sums.total(context), triangle.size(), of_squares);
}

}  // namespace ordinate::detail
