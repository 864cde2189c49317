#include "tables/sparse_products.hpp"

#include "kernels/products.hpp"
#include "kernels/reduce.hpp"

namespace ordinate::detail {
namespace {

constexpr Index packets = block_width / lanes;

RowMajor copy_of(const Input& block) {
  RowMajor result = workspace(block.rows, block_width);
  copy(result, block);
  return result;
}

}  // namespace

SparseProducts::SparseProducts(const Standardised& table, Context& context)
    : table_(table),
      slices_(*table.reader.sparse()),
      context_(context),
      parts_(context.threads_for(30 * static_cast<double>(slices_.entries()))),
      within_(slices_.full_columns().select(table.centre.head(table.cols()), 0.0)),
      outside_(table.centre.head(table.cols()) - within_),
      entries_change_(table.fills_missing || (within_ != 0).any()) {}

// Visits runs of one slice of S.
void SparseProducts::for_entries(Index slice, const auto& visit) const {
  slices_.for_runs(slice, 0, slices_.length(), [&](const auto* at, double* values, Index count) {
    for (Index k = 0; entries_change_ && k < count; ++k) {
      const Index col = slices_.are_rows() ? at[k] : slice;
      const bool filled = table_.fills_missing && std::isnan(values[k]);
      values[k] = filled ? outside_[col] : values[k] - within_[col];
    }
    visit(at, values, count);
  });
}

// One row of the result for each slice.
RowMajor SparseProducts::gather(const RowMajor& x) const {
  constexpr Index chains = packets == 4 ? 2 : 4;
  RowMajor y = workspace(slices_.count(), block_width);
  context_.parallel_for(parts_, [&](Index part) {
    slices_.for_slices(part, parts_, context_, [&](Index i) {
      y.row(i).setZero();
      for_entries(i, [&](const auto* at, const double* values, Index count) {
        Packet sums[chains][packets] = {};
        const auto add = [&](Index chain, Index k) ORDINATE_INLINE {
          for (Index p = 0; p < packets; ++p) {
            sums[chain][p] += values[k] * load(x.data() + at[k] * block_width + p * lanes);
          }
        };
        Index k = 0;
        for (; k + chains <= count; k += chains) {
          ORDINATE_UNROLL
          for (Index chain = 0; chain < chains; ++chain) add(chain, k + chain);
        }
        for (; k < count; ++k) add(0, k);
        for (Index p = 0; p < packets; ++p) {
          Packet total = load(&y(i, p * lanes));
          for (const auto& chain : sums) total += chain[p];
          store(&y(i, p * lanes), total);
        }
      });
    });
  });
  return y;
}

// One row of x for each slice.
RowMajor SparseProducts::scatter(const RowMajor& x) const {
  return reduce(parts_, context_, [&](Index part) {
    RowMajor sums = workspace(slices_.length(), block_width);
    double* y = sums.setZero().data();
    slices_.for_slices(part, parts_, context_, [&](Index i) {
      for_entries(i, [&, y](const auto* at, const double* values, Index count) {
        Packet row[packets];
        for (Index p = 0; p < packets; ++p) row[p] = load(&x(i, p * lanes));
        for (Index k = 0; k < count; ++k) {
          double* to = y + at[k] * block_width;
          const Packet value = broadcast(values[k]);
          for (Index p = 0; p < packets; ++p)
            store(to + p * lanes, load(to + p * lanes) + value * row[p]);
        }
      });
    });
    return sums;
  });
}

RowMajor SparseProducts::rows(Input x) const {
  RowMajor scaled = copy_of(x);
  scaled.array().colwise() *= table_.factor.head(x.rows);
  RowMajor y = slices_.are_rows() ? gather(scaled) : scatter(scaled);
  const RowMajor offset = inner_products({outside_.data(), x.rows, 1, 1}, scaled, context_);
  for (Index i = 0; i < y.rows(); ++i) add_multiple(&y(i, 0), -1, offset.data(), block_width);
  return y;
}

RowMajor SparseProducts::columns(Input x) const {
  const RowMajor block = copy_of(x);
  RowMajor y = slices_.are_rows() ? scatter(block) : gather(block);
  const RowMajor sums = column_sums(block);
  for (Index j = 0; j < y.rows(); ++j)
    add_multiple(&y(j, 0), -outside_[j], sums.data(), block_width);
  y.array().colwise() *= table_.factor.head(y.rows());
  return y;
}

RowMajor SparseProducts::twice(Input x) const {
  if (table_.is_tall()) {
    RowMajor middle = rows(x);
    table_.weigh_rows(middle, 2);
    return columns(middle);
  }
  RowMajor block = copy_of(x);
  table_.weigh_rows(block, 1);
  block = rows(columns(block));
  table_.weigh_rows(block, 1);
  return block;
}

// An empty row's sum of squares, and then what each entry changes in it.
void SparseProducts::squared_norms(double* out) const {
  const auto factor = table_.factor.head(table_.cols());
  auto norms = array(out, table_.rows());
  const double empty_row = (outside_ * factor).square().sum();
  norms = empty_row;
  const Index parts = slices_.are_rows() ? parts_ : 1;
  context_.parallel_for(parts, [&](Index part) {
    slices_.for_slices(part, parts, context_, [&](Index i) {
      for_entries(i, [&](const auto* at, const double* values, Index count) {
        const auto change = [&](Index k, Index col) {
          return (values[k] * factor[col]) * ((values[k] - 2 * outside_[col]) * factor[col]);
        };
        if (slices_.are_rows()) {
          double sum = 0;
          for (Index k = 0; k < count; ++k) sum += change(k, at[k]);
          out[i] += sum;
        } else {
          for (Index k = 0; k < count; ++k) out[at[k]] += change(k, i);
        }
      });
    });
  });
  // Near the centre that has cancelled, and the row is summed in full.
  RowMajor row = RowMajor::Zero(1, padded(table_.cols()));
  for (Index i = 0; i < table_.rows(); ++i) {
    if (norms[i] >= 1e-4 * empty_row) continue;
    table_.read(row.leftCols(table_.cols()), i, 0);
    norms[i] = row.squaredNorm();
    context_.checkpoint();
  }
}

}  // namespace ordinate::detail
