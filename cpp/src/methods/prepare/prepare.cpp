#include "ordinate/prepare.hpp"

#include <numeric>

#include "kernels/sparse_rows.hpp"
#include "methods/distances/inspection.hpp"
#include "methods/prepare/rarefaction.hpp"
#include "system/message.hpp"
#include "tables/row_transforms.hpp"

namespace ordinate::detail {
namespace {

constexpr double largest_exact_total = 0x1p53;

void check(const PrepareOptions& options) {
  if (!(options.min_total >= 0)) {
    throw OptionError("min_total", message("must be at least 0, got ", options.min_total));
  }
  if (options.min_prevalence < 0 ||
      !(options.min_prevalence_share >= 0 && options.min_prevalence_share <= 1)) {
    throw OptionError("min_prevalence", "must be a number of rows, or a share of them from 0 to 1");
  }
  if (options.rarefy) require_positive("rarefy", *options.rarefy);
  check_pseudocount(options.pseudocount);
}

// A copy of the entries, of which those that are dropped become 0.
class Counts {
 public:
  Counts(const TableReader& table, Context& context)
      : entries_(table, context), context_(context), rows_(table.rows()), places_(table.cols()) {
    std::iota(rows_.begin(), rows_.end(), 0);
  }

  void drop_rows_below(double least, const char* option) {
    double largest = 0;
    std::erase_if(rows_, [&](Index row) {
      const double total = values(row).sum();
      largest = std::max(largest, total);
      return total < least;
    });
    if (rows_.empty())
      throw OptionError(option, message("leaves no row: the largest total is ", largest));
  }

  void drop_rare_columns(Index least_rows, double least_share) {
    // 0.07 * 100 is a little over 7.
    const double by_share =
        std::ceil(least_share * static_cast<double>(rows_.size()) * (1 - 4 * epsilon));
    const Index least = std::max(least_rows, static_cast<Index>(by_share));
    std::vector<Index> present(entries_.cols);
    const auto for_entries = [&](const auto& visit) {
      for (const Index row : rows_) {
        for (Index k = entries_.starts[row]; least > 0 && k < entries_.starts[row + 1]; ++k) {
          visit(entries_.indices[k], entries_.values[k]);
        }
      }
    };
    for_entries([&](Index col, double value) { present[col] += value != 0 ? 1 : 0; });
    for_entries([&](Index col, double& value) { value = present[col] < least ? 0 : value; });
    for (Index col = 0; col < entries_.cols; ++col) {
      places_[col] = std::ssize(columns_);
      if (present[col] >= least) columns_.push_back(col);
    }
    if (columns_.empty()) {
      throw OptionError("min_prevalence",
                        message("leaves no column: the commonest is in ", std::ranges::max(present),
                                " of the ", rows_.size(), " rows"));
    }
  }

  void rarefy_rows(Index depth, std::uint64_t seed) {
    for (const Index row : rows_) check_whole(row);
    drop_rows_below(static_cast<double>(depth), "rarefy");
    for_rows(400, [&](Index /*place*/, Index row) {
      auto counts = values(row);
      rarefy({counts.data(), counts.data() + counts.size()}, counts.sum(),
             static_cast<double>(depth), Random(seed, row));
    });
  }

  void check_for(Normalization normalize, double pseudocount) {
    std::vector<Index> empty;
    for (const Index row : rows_) {
      if (normalize == Normalization::proportions && (values(row) == 0).all()) empty.push_back(row);
      if (normalize != Normalization::clr || pseudocount > 0) continue;
      Array dense(std::ssize(columns_));
      spread(row, dense.data());
      Index col = 0;
      if (dense.minCoeff(&col) == 0) throw CellError(row, columns_[col], zero_without_pseudocount);
    }
    if (!empty.empty()) {
      throw CellError(std::move(empty), "has no counts, and so no proportions: leave it out");
    }
  }

  Prepared result(bool is_sparse, const RowTransform* transform, double pseudocount) {
    const Index n = std::ssize(rows_);
    const Index p = std::ssize(columns_);
    const auto change = [&](const Eigen::Map<Array>& row) {
      if (transform == nullptr || row.size() == 0) return;
      const RowSetting setting{.width = p, .pseudocount = pseudocount};
      transform->apply(
          row, transform->scale_of != nullptr ? transform->scale_of(row, setting) : RowScale());
    };
    const bool centres = transform != nullptr && transform->centres;
    if (!centres) for_rows(50, [&](Index /*place*/, Index row) { change(values(row)); });
    Prepared prepared{
        .rows = rows_, .columns = columns_, .values = {}, .indices = {}, .starts = {}};
    if (is_sparse && !centres) {
      compress(prepared);
      return prepared;
    }
    require_memory(sizeof(double) * static_cast<double>(n) * static_cast<double>(p),
                   "a dense table", "use fewer columns");
    prepared.values = Matrix(p, n);
    context_.for_pieces(n, 16, 30 * static_cast<double>(p), [&](Index first, Index count) {
      for (Index i = first; i < first + count; ++i) {
        spread(rows_[i], &prepared.values(0, i));
        if (centres) change(column(prepared.values, i));
      }
    });
    return prepared;
  }

 private:
  Eigen::Map<Array> values(Index row) {
    return array(entries_.values.data() + entries_.starts[row],
                 entries_.starts[row + 1] - entries_.starts[row]);
  }

  void for_rows(double cost_of_entry, FunctionRef<void(Index place, Index row)> visit) {
    context_.for_pieces(std::ssize(rows_), 32, cost_of_entry * entries_.entries_per_row(),
                        [&](Index first, Index count) {
                          for (Index i = first; i < first + count; ++i) visit(i, rows_[i]);
                        });
  }

  // Calls visit(kept column, value) on a row's non-zero values.
  void for_kept(Index row, const auto& visit) const {
    for (Index k = entries_.starts[row]; k < entries_.starts[row + 1]; ++k) {
      if (entries_.values[k] != 0) visit(places_[entries_.indices[k]], entries_.values[k]);
    }
  }

  void check_whole(Index row) {
    for_kept(row, [&](Index col, double value) {
      if (value != std::floor(value)) {
        throw CellError(row, columns_[col],
                        message("is ", value, ": only whole counts can be rarefied"));
      }
    });
    if (values(row).sum() >= largest_exact_total) {
      throw CellError(row, CellError::whole_row,
                      "has too many counts to rarefy: the limit is 2^53");
    }
  }

  void spread(Index row, double* to) const {
    std::fill_n(to, columns_.size(), 0.0);
    for_kept(row, [&](Index col, double value) { to[col] = value; });
  }

  void compress(Prepared& prepared) {
    std::vector<Index>& starts = prepared.starts;
    starts.assign(rows_.size() + 1, 0);
    for_rows(5, [&](Index place, Index row) { starts[place + 1] = (values(row) != 0).count(); });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    prepared.values = Matrix(starts.back(), 1);
    prepared.indices.resize(starts.back());
    for_rows(20, [&](Index place, Index row) {
      Index at = starts[place];
      for_kept(row, [&](Index col, double value) {
        prepared.indices[at] = col;
        prepared.values(at++, 0) = value;
      });
    });
  }

  SparseRows entries_;
  Context& context_;
  std::vector<Index> rows_;
  std::vector<Index> columns_;
  std::vector<Index> places_;  // Of each kept column among the kept ones.
};

const RowTransform* transform_for(Normalization normalize) {
  switch (normalize) {
    case Normalization::proportions: return &to_proportions;
    case Normalization::log1p: return &to_log_one_plus;
    case Normalization::clr: return &to_centred_log_ratios;
    case Normalization::none: break;
  }
  return nullptr;
}

}  // namespace

Prepared prepare(const TableView& view, const PrepareOptions& options, Context& context) {
  check(options);
  if (view.rows() == 0) refuse("the table has no rows");
  const TableReader table(view, context);
  inspect_counts(table, context);
  Counts counts(table, context);
  counts.drop_rows_below(options.min_total, "min_total");
  counts.drop_rare_columns(options.min_prevalence, options.min_prevalence_share);
  if (options.rarefy) counts.rarefy_rows(*options.rarefy, options.seed);
  counts.check_for(options.normalize, options.pseudocount);
  return counts.result(table.sparse() != nullptr, transform_for(options.normalize),
                       options.pseudocount);
}

}  // namespace ordinate::detail
