#include "tables/standardised.hpp"

#include "ordinate/errors.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

void centre_rows(const Output& block, const double* centre, const double* factor,
                 const auto& finish) {
  const Output to = block;
  for (Index i = 0; i < to.rows; ++i) {
    double* row = to.data + i * to.row_stride;
    for (Index j = 0; j < padded(to.cols); j += lanes) {
      store(row + j, finish(load(row + j) - load(centre + j)) * load(factor + j));
    }
  }
}

}  // namespace

Standardised::Standardised(const TableView& view, Missing missing, Context& context)
    : CentredTable(view.rows(), view.cols(), view.type(), missing), reader(view, context) {}

Standardised::Standardised(const TableView& view, const PcaModel& model, Context& context)
    : Standardised(view, model.missing, context) {
  if (cols() != std::ssize(model.mean)) {
    refuse("the rows must have the ", model.mean.size(), " columns of the fit, got ", cols());
  }
  for (Index j = 0; j < cols(); ++j) {
    centre[j] = model.mean[j];
    factor[j] = column_factor(model, j);
  }
}

std::optional<Index> Standardised::sparse_entries() const {
  return reader.sparse() == nullptr ? std::nullopt : std::optional(reader.sparse()->entries());
}

double Standardised::forming_cost() const {
  const SparseSlices* slices = reader.sparse();
  const double dense = CentredTable::forming_cost();
  if (slices == nullptr || slices->are_rows() != is_tall()) return dense;
  return std::min(dense, cost::sparse_forming(slices->pairs(), long_side(), short_side()));
}

bool Standardised::forms_sparsely() const { return forming_cost() < CentredTable::forming_cost(); }

RowMajor Standardised::sample() const {
  RowMajor values(3, cols());
  for (Index i = 0; i < 3; ++i) reader.read(values.middleRows(i, 1), sampled_row(i, rows()), 0);
  return values;
}

void Standardised::read(const Output& to, Index row, Index col) const {
  reader.read(to, row, col);
  if (fills_missing) {
    centre_rows(to, &centre[col], &factor[col], [](Packet x) { return is_nan(x) ? Packet{} : x; });
  } else {
    centre_rows(to, &centre[col], &factor[col], [](Packet x) { return x; });
  }
}

void Standardised::read_rows(const Output& to, std::span<const Index> chosen) const {
  reader.read_rows(to, chosen);
  centre_rows(to, centre.data(), factor.data(), [](Packet x) { return x; });
}

void Standardised::read_weighted(const Output& to, Index row, Index col) const {
  read(to, row, col);
  if (root_weights.size() == 0) return;
  for (Index i = 0; i < to.rows; ++i) array(&to(i, 0), padded(to.cols)) *= root_weights[row + i];
}

Index Standardised::parts(double operations_each, const Context& context) const {
  return std::min(context.threads_for(cells() * (operations_each + 10)),
                  1 + long_side() / pad_width);
}

Index Standardised::free_parts(double operations_each, const Context& context) const {
  const Index threads = parts(operations_each, context);
  return threads == 1 || !reader.is_in_memory()
             ? threads
             : threads * std::clamp<Index>(long_side() / (4096 * threads), 1, 8);
}

void Standardised::for_each_strip(Index part, Index parts, Index vectors, Stage& stage,
                                  FunctionRef<void(const Output&, Index, Index)> visit) const {
  // A strip should fit the first cache. One that cuts across the storage must be deep enough to
  // take a run of memory from each row or column.
  const bool cuts_across = is_tall() == reader.is_column_major();
  const Index least = cuts_across || !is_tall() || vectors > 2 * pad_width ? 64 : 16;
  const Index fitting = round_down(3600 / padded(short_side()), pad_width);
  const Index depth = std::min(std::clamp<Index>(fitting, least, 256), padded(long_side()));
  RowMajor scratch = is_tall() ? RowMajor::Zero(depth, padded_stride(cols()))
                               : RowMajor::Zero(rows(), padded_stride(depth));
  const auto [begin, end] = share(long_side(), part, parts);
  for (Index first = begin; first < end; first += depth) {
    const Index count = std::min(depth, end - first);
    if (is_tall()) {
      visit(scratch.topLeftCorner(count, cols()), first, 0);
    } else {
      visit(scratch.leftCols(count), 0, first);
    }
    const Index batch = vectors > 2 * pad_width ? 1 : 16;  // Strips between two checkpoints.
    if ((first - begin) / depth % batch == batch - 1)
      stage.advance(static_cast<double>(batch * depth));
  }
}

void Standardised::check_cells(Context& context) const {
  reader.for_each_non_finite(context, [&](Index row, Index col, double value) {
    if (!std::isnan(value)) throw CellError(row, col, "is infinite");
    if (fills_missing) return;
    throw CellError(row, col, "is missing (NaN)", Remedy::fill_missing);
  });
}

Index check_model(const PcaModel& model) {
  const std::size_t p = model.mean.size();
  const auto agrees = [p](std::span<const double> values) {
    return values.empty() || values.size() == p;
  };
  if (p == 0 || !agrees(model.scale) || !agrees(model.column_weights) || model.loadings.empty() ||
      model.loadings.size() % p != 0 ||
      !(model.projection.empty() || model.projection.size() == model.loadings.size()) ||
      model.imputation.size() !=
          (model.missing == Missing::iterative ? model.loadings.size() : 0)) {
    refuse("the model's arrays do not agree in size");
  }
  return static_cast<Index>(model.loadings.size() / p);
}

}  // namespace ordinate::detail
