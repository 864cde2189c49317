#include "methods/pca/sparse_products.hpp"

#include <vector>

#include "kernels/products.hpp"

namespace ordinate::detail {
namespace {

constexpr Index packets = line / lanes;

Rows copy_of(const Input& block) {
  Rows result = workspace(block.rows, line);
  copy(result, block);
  return result;
}

}  // namespace

SparseProducts::SparseProducts(const Standardised& table, Context& context)
    : table_(table),
      lines_(*table.reader.sparse()),
      context_(context),
      parts_(context.threads_for(30 * static_cast<double>(lines_.entries()))),
      within_(lines_.full_columns().select(table.centre.head(table.cols()), 0.0)),
      outside_(table.centre.head(table.cols()) - within_),
      entries_change_(table.fills_missing || (within_ != 0).any()) {}

// Visits runs of one line of S.
void SparseProducts::for_entries(Index line_number, const auto& visit) const {
  lines_.for_runs(line_number, 0, lines_.length(),
                  [&](const auto* at, double* values, Index count) {
                    for (Index k = 0; entries_change_ && k < count; ++k) {
                      const Index col = lines_.are_rows() ? at[k] : line_number;
                      const bool filled = table_.fills_missing && std::isnan(values[k]);
                      values[k] = filled ? outside_[col] : values[k] - within_[col];
                    }
                    visit(at, values, count);
                  });
}

// One row of the result for each line.
Rows SparseProducts::gather(const Rows& x) const {
  constexpr Index chains = packets == 4 ? 2 : 4;
  Rows y = workspace(lines_.count(), line);
  context_.parallel_for(parts_, [&](Index part) {
    lines_.for_lines(part, parts_, context_, [&](Index i) {
      y.row(i).setZero();
      for_entries(i, [&](const auto* at, const double* values, Index count) {
        Packet sums[chains][packets] = {};
        const auto add = [&](Index chain, Index k) ORDINATE_INLINE {
          for (Index p = 0; p < packets; ++p) {
            sums[chain][p] += values[k] * load(x.data() + at[k] * line + p * lanes);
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

// One row of x for each line.
Rows SparseProducts::scatter(const Rows& x) const {
  std::vector<Rows> sums(parts_);
  context_.parallel_for(parts_, [&](Index part) {
    sums[part] = workspace(lines_.length(), line);
    double* y = sums[part].setZero().data();
    lines_.for_lines(part, parts_, context_, [&](Index i) {
      for_entries(i, [&, y](const auto* at, const double* values, Index count) {
        Packet row[packets];
        for (Index p = 0; p < packets; ++p) row[p] = load(&x(i, p * lanes));
        for (Index k = 0; k < count; ++k) {
          double* to = y + at[k] * line;
          const Packet value = broadcast(values[k]);
          for (Index p = 0; p < packets; ++p)
            store(to + p * lanes, load(to + p * lanes) + value * row[p]);
        }
      });
    });
  });
  return sum_in_order(std::move(sums));
}

Rows SparseProducts::rows(Input x) const {
  Rows scaled = copy_of(x);
  scaled.array().colwise() *= table_.factor.head(x.rows);
  Rows y = lines_.are_rows() ? gather(scaled) : scatter(scaled);
  const Rows offset = inner_products({outside_.data(), x.rows, 1, 1}, scaled, context_);
  for (Index i = 0; i < y.rows(); ++i) add_multiple(&y(i, 0), -1, offset.data(), line);
  return y;
}

Rows SparseProducts::columns(Input x) const {
  const Rows block = copy_of(x);
  Rows y = lines_.are_rows() ? scatter(block) : gather(block);
  const Rows sums = column_sums(block);
  for (Index j = 0; j < y.rows(); ++j) add_multiple(&y(j, 0), -outside_[j], sums.data(), line);
  y.array().colwise() *= table_.factor.head(y.rows());
  return y;
}

Rows SparseProducts::twice(Input x) const {
  if (table_.is_tall()) {
    Rows middle = rows(x);
    table_.weigh_rows(middle, 2);
    return columns(middle);
  }
  Rows block = copy_of(x);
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
  const Index parts = lines_.are_rows() ? parts_ : 1;
  context_.parallel_for(parts, [&](Index part) {
    lines_.for_lines(part, parts, context_, [&](Index i) {
      for_entries(i, [&](const auto* at, const double* values, Index count) {
        const auto change = [&](Index k, Index col) {
          return (values[k] * factor[col]) * ((values[k] - 2 * outside_[col]) * factor[col]);
        };
        if (lines_.are_rows()) {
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
  Rows row = Rows::Zero(1, padded(table_.cols()));
  for (Index i = 0; i < table_.rows(); ++i) {
    if (norms[i] >= 1e-4 * empty_row) continue;
    table_.read(row.leftCols(table_.cols()), i, 0);
    norms[i] = row.squaredNorm();
    context_.checkpoint();
  }
}

}  // namespace ordinate::detail
