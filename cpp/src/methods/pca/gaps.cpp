// With G the shrunken loadings, a filled row z is a fixed point of z_m = G_m G^T z, where m are its
// gaps and o the other cells. So h = G^T z solves (I - G_m^T G_m) h = G_o^T z_o. Solving that takes
// far fewer rounds of the PCA than iterating it does.

#include "methods/pca/gaps.hpp"

#include "kernels/cholesky.hpp"

namespace ordinate::detail {
namespace {

// `system` has room for k rows of k + 1 in whole packets, and `identity` has one row more. The
// solution replaces `known`, which is G_o^T z_o.
void solve_row(RowMajor& system, const RowMajor& identity, const RowMajor& shrunken,
               std::span<const Index> gaps, double* known) {
  const Index k = system.rows();
  for (Index i = 0; i < k; ++i) {
    for (Index j = round_down(i, lanes); j < system.cols(); j += lanes) {
      Packet sum = load(&identity(i, j)) + known[i] * load(&identity(k, j));
      for (const Index col : gaps) sum -= shrunken(col, i) * load(&shrunken(col, j));
      store(&system(i, j), sum);
    }
  }
  cholesky_eliminate(system);
  for (Index i = k - 1; i >= 0; --i) {
    double left = system(i, k);
    for (Index j = i + 1; j < k; ++j) left -= system(i, j) * known[j];
    known[i] = left / system(i, i);
  }
}

}  // namespace

Gaps::Gaps(const TableView& view, Context& context) : view_(view) {
  const Index n = view.rows();
  const Index p = view.cols();
  require_memory(sizeof(double) * static_cast<double>(n) * static_cast<double>(p),
                 "the completed table", "fill in the columns' means instead");
  table = Matrix(n, p);
  const TableReader reader(view, context);
  constexpr Index height = 32;
  std::vector<std::vector<std::pair<Index, Index>>> found((n + height - 1) / height);
  context.for_pieces(n, height, 40 * static_cast<double>(p), [&](Index top, Index count) {
    RowMajor strip(count, p);
    reader.read(strip, top, 0);
    transpose(columns_as_rows(table).block(0, top, p, count), strip);
    auto& cells = found[top / height];
    cells.resize(strip.size() + 1);
    Index next = 0;
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j < p; ++j) {
        cells[next] = {top + i, j};
        next += std::isfinite(strip(i, j)) ? 0 : 1;
      }
    }
    cells = {cells.begin(), cells.begin() + next};
  });
  for (const auto& cells : found) {
    for (const auto& [row, col] : cells) {
      if (std::isinf(table(row, col))) throw CellError(row, col, "is infinite");
      if (rows_.empty() || rows_.back() != row) {
        rows_.push_back(row);
        starts_.push_back(std::ssize(columns_));
      }
      columns_.push_back(col);
    }
  }
  starts_.push_back(std::ssize(columns_));
}

void Gaps::fill(const Array& values, Context& context) {
  const Index count = std::ssize(rows_);
  const double cost = 50 * static_cast<double>(values.size()) / static_cast<double>(count + 1);
  context.for_pieces(count, 512, cost, [&](Index first, Index some) {
    for (Index i = first; i < first + some; ++i) {
      for (Index at = starts_[i]; at < starts_[i + 1]; ++at)
        table(rows_[i], columns_[at]) = values[at];
    }
  });
}

Gaps::Predicted Gaps::predicted(const PcaModel& model, Context& context) const {
  const Index k = check_model(model);
  const Index p = table.cols();
  const Index count = std::ssize(rows_);
  Standardised observed(view_, model, context);
  Array values(starts_.back());
  if (count == 0) return {};
  observed.fills_missing = true;
  RowMajor shrunken = RowMajor::Zero(p, padded(k + 1));
  transpose(shrunken, Input(model.imputation.data(), k, p, p));
  RowMajor known = workspace(table.rows(), padded(k));
  observed.multiply_rows(shrunken.leftCols(padded(k)), Output(known), nullptr, context);

  const Array units = 1 / observed.factor.head(p);
  const RowMajor identity = RowMajor::Identity(k + 1, shrunken.cols());
  const Index gaps_each = values.size() / count;
  const auto cost = static_cast<double>(k * (k + 8) * (k + gaps_each) + 2000);
  constexpr Index piece = 128;
  Array pivots = Array::Ones(1 + count / piece);
  context.for_pieces(count, piece, cost, [&](Index first, Index some) {
    RowMajor system = RowMajor::Zero(k, round_up(k + 1, lanes));
    double least = 1;
    for (Index i = first; i < first + some; ++i) {
      const auto gaps = std::span(columns_).subspan(starts_[i], starts_[i + 1] - starts_[i]);
      double* scores = &known(rows_[i], 0);
      solve_row(system, identity, shrunken, gaps, scores);
      least = std::min(least, system.diagonal().minCoeff());
      for (Index at = starts_[i]; const Index col : gaps) {
        values[at++] =
            model.mean[col] + units[col] * dot(&shrunken(col, 0), scores, round_up(k, lanes));
      }
    }
    pivots[first / piece] = least;
  });
  return {.values = std::move(values), .condition = std::pow(pivots.minCoeff(), -2)};
}

}  // namespace ordinate::detail
