#include "methods/distances/common_features.hpp"

#include "kernels/products.hpp"

namespace ordinate::detail {
namespace {

// A run of features of the dense rows stays in the first cache, and a block's sums in the second.
constexpr Index run = 4096 / CommonFeatures::height;
constexpr Index block = 128;

}  // namespace

CommonFeatures::CommonFeatures(const SparseRows& others, std::vector<Index> places, Index count,
                               Context& context)
    : places_(std::move(places)),
      runs_((count + run - 1) / run),
      cells_(runs_ * ((others.rows() + block - 1) / block)) {
  if (count == 0) return;
  context.for_pieces(
      others.rows(), block, 30 * others.entries_per_row(), [&](Index top, Index rows) {
        const auto own = std::span(cells_).subspan(top / block * runs_, runs_);
        for (Index i = top; i < top + rows; ++i) {
          for (Index k = others.starts[i]; k < others.starts[i + 1]; ++k) {
            const Index place = places_[others.indices[k]];
            if (place < 0) continue;
            own[place / run].offsets.push_back(static_cast<std::uint16_t>(place % run * height));
            own[place / run].values.push_back(others.values[k]);
          }
          for (Cell& cell : own)
            cell.ends.push_back(static_cast<std::uint32_t>(cell.values.size()));
        }
      });
}

void CommonFeatures::add_cell(double* sums, const Cell& cell, const double* dense,
                              const auto& overlap) {
  constexpr Index packets = height / lanes;
  const std::uint16_t* offsets = cell.offsets.data();
  const double* values = cell.values.data();
  std::uint32_t k = 0;
  for (const std::uint32_t end : cell.ends) {
    Packet totals[packets] = {};
    for (; k < end; ++k) {
      const Packet value = broadcast(values[k]);
      const double* column = dense + offsets[k];
      ORDINATE_UNROLL
      for (Index p = 0; p < packets; ++p) totals[p] += overlap(value, load(column + p * lanes));
    }
    ORDINATE_UNROLL
    for (Index p = 0; p < packets; ++p, sums += lanes) store(sums, load(sums) + 2 * totals[p]);
  }
}

void CommonFeatures::overlaps(RowMajor& out, const SparseRows& rows, Index top, Index first,
                              bool of_squares) const {
  RowMajor dense = RowMajor::Zero(runs_ * run, height);
  for (Index i = 0; i < out.rows(); ++i) {
    for (Index k = rows.starts[top + i]; k < rows.starts[top + i + 1]; ++k) {
      if (has(rows.indices[k])) dense(places_[rows.indices[k]], i) = rows.values[k];
    }
  }
  RowMajor sums(block, height);
  for (Index col = round_down(first, block); col < out.cols(); col += block) {
    sums.setZero();
    for (Index r = 0; r < runs_; ++r) {
      const Cell& cell = cells_[col / block * runs_ + r];
      if (of_squares) {
        add_cell(sums.data(), cell, &dense(r * run, 0), [](Packet a, Packet b) { return a * b; });
      } else {
        add_cell(sums.data(), cell, &dense(r * run, 0),
                 [](Packet a, Packet b) { return minimum(b, a); });
      }
    }
    const Index cols = std::min(block, out.cols() - col);
    transpose(Output(out.middleCols(col, cols)), sums.topLeftCorner(cols, out.rows()));
  }
}

}  // namespace ordinate::detail
