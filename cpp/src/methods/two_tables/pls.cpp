// The ways to give PLS its products with X^T X: formed, by a pass, or by one pass for many fits.

#include "kernels/products.hpp"
#include "kernels/reduce.hpp"
#include "methods/pca/singular_axes.hpp"
#include "methods/two_tables/pls_steps.hpp"
#include "tables/vector_pass.hpp"

namespace ordinate::detail {
namespace {

// Returns false if squaring has drowned the axis.
bool multiply_formed(KernelPls& pls, const ScaledTable& x, Context& context) {
  const Index p = x.z.cols();
  context.for_pieces(p, 64, 4 * static_cast<double>(p), [&](Index first, Index count) {
    for (Index j = first; j < first + count; ++j) {
      pls.image()[j] = dot(&x.products(j, 0), pls.projection(), padded(p));
    }
  });
  return dot(pls.image(), pls.projection(), padded(p)) >= reach * pls.magnitude();
}

Components fit(TwoTables& tables, Index count, Context& context) {
  const ScaledTable& x = tables.x;
  if (x.trace == 0 || tables.y.trace == 0) return {};
  const bool is_formed = x.products.size() > 0;
  const bool is_sparse = x.z.sparse_entries().has_value();
  if (!x.z.is_tall() && (is_formed || is_sparse || tables.y.z.cols() > most_responses_by_columns)) {
    return pls_by_rows(tables, count, context);
  }
  KernelPls pls(tables, count, context);
  const bool keeps_scores = !is_formed && !is_sparse && x.z.root_weights.size() == 0;
  Matrix scores(keeps_scores ? x.z.rows() : 0, count);
  Stage stage(context, "fitting", static_cast<double>(count));
  for (; pls.propose(context); pls.accept(context), stage.advance(1)) {
    if (is_formed && multiply_formed(pls, x, context)) continue;
    if (is_sparse) {
      const Index p = x.z.cols();
      const RowMajor block = padded_transpose(Input(pls.projection(), 1, p, p), p);
      array(pls.image(), p) = x.square_times(block, true, context).col(0);
    } else {
      double* own = keeps_scores ? &scores(0, pls.axis()) : nullptr;
      pass_with_vector(x.z, pls.projection(), pls.image(), own, context);
    }
  }
  stage.finish();
  Components found = std::move(pls).finish();
  if (found.size() == count) found.scores = std::move(scores);
  return found;
}

// Z^T W_k (Z v_k - offset_k) for each column v of the block, where W_k has subset k's weights.
RowMajor multiply_subsets(const Standardised& table, const RowMajor& block, const Array& offsets,
                          std::span<TwoTables* const> subsets, Context& context) {
  const Index p = table.cols();
  const Index width = block.cols();
  const Index count = std::ssize(subsets);
  const Index height = table.reader.is_column_major() ? 96 : 24;
  const Index parts =
      std::min(table.parts(2 * static_cast<double>(width), context), 1 + table.rows() / height);
  return reduce(parts, context, [&](Index part) {
    RowMajor sums = RowMajor::Zero(std::min(width, round_up(count, 4)), padded(p));
    RowMajor cells = RowMajor::Zero(height, padded_stride(p));
    RowMajor scores(height, width);
    const auto [begin, end] = share(table.rows(), part, parts);
    for (Index row = begin; row < end; row += height, context.checkpoint()) {
      const Output strip = cells.topLeftCorner(std::min(height, end - row), p);
      table.read(strip, row, 0);
      Prefetcher next = table.reader.after(strip, row, 0, true);
      multiply(scores.topRows(strip.rows), Update::assign, strip, block, next, 0.5);
      for (Index k = 0; k < count; ++k) {
        const Standardised& own = subsets[k]->x.z;
        for (Index i = 0; i < strip.rows; ++i) {
          scores(i, k) = (scores(i, k) - offsets[k]) * std::pow(own.root_weight(row + i), 2);
        }
      }
      const Input turned = scores.topLeftCorner(strip.rows, sums.rows()).transpose();
      for (Index col = 0; col < p; col += 192) {
        const Index some = std::min<Index>(192, padded(p) - col);
        multiply(sums.middleCols(col, some), Update::add, turned,
                 strip.block(0, col, strip.rows, some), next,
                 0.5 * static_cast<double>(some) / static_cast<double>(p));
      }
    }
    return sums;
  });
}

std::vector<Components> fit_together(std::span<TwoTables* const> subsets, const ScaledTable& x,
                                     Index count, Context& context) {
  const Index p = x.z.cols();
  const Index fits = std::ssize(subsets);
  const Array units = x.own_units();
  std::vector<KernelPls> all;
  all.reserve(fits);
  for (TwoTables* subset : subsets) all.emplace_back(*subset, count, context);
  const auto step_cost = static_cast<double>(p * subsets[0]->y.z.cols() * (count + 100));
  RowMajor vectors = RowMajor::Zero(round_up(fits, lanes), padded(p));
  Array offsets = Array::Zero(fits);
  Eigen::ArrayX<bool> goes_on(fits);
  for (;;) {
    // Each subset has its own centre and factors.
    context.for_pieces(fits, 1, step_cost, [&](Index k, Index /*one*/) {
      goes_on[k] = all[k].propose(context);
      if (!goes_on[k]) return;
      const Standardised& own = subsets[k]->x.z;
      const auto by_cell = array(all[k].projection(), padded(p)) * own.factor;
      vectors.row(k) = by_cell * units;
      offsets[k] = (by_cell * (own.centre - x.z.centre)).sum();
    });
    if (!goes_on.any()) break;
    RowMajor block(p, vectors.rows());
    transpose(block, vectors.leftCols(p));
    const RowMajor images = multiply_subsets(x.z, block, offsets, subsets, context);
    context.for_pieces(fits, 1, step_cost, [&](Index k, Index /*one*/) {
      if (!goes_on[k]) return;
      array(all[k].image(), padded(p)) =
          array(&images(k, 0), padded(p)) * (subsets[k]->x.z.factor * units);
      all[k].accept(context);
    });
  }
  std::vector<Components> found;
  found.reserve(fits);
  for (KernelPls& pls : all) found.push_back(std::move(pls).finish());
  return found;
}

}  // namespace

constexpr Regression partial_least_squares{
    .fit = fit,
    // A pass with one vector waits for memory.
    .vectors = [](Index count) { return static_cast<double>(4 * count); },
    .first_trial = 20,
    .fit_together = fit_together};

}  // namespace ordinate::detail
