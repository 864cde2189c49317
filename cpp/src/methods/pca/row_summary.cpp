// Summing cross products would lose the small eigenvalues, so a square root of them is kept. A
// batch of b rows adds its own cross products, and b n / (n + b) times the square of the step
// between the means (Chan, Golub and LeVeque 1979). Shifting its rows to a mean of sqrt(n / (n +
// b)) times that step gives both at once.

#include "ordinate/row_summary.hpp"

#include <utility>

#include "methods/pca/pca.hpp"
#include "system/message.hpp"
#include "tables/precision.hpp"
#include "tables/standardised.hpp"

namespace ordinate::detail {
namespace {

// Enough rows that multiplying them takes about as long as the solve that follows.
Index capacity_for(Index p) { return std::max(4 * p, std::min<Index>(32'768, 8'000'000 / p)); }

MatrixView as_rows(const std::vector<double>& root, Index p) {
  return MatrixView::row_major(root.data(), std::ssize(root) / p, p);
}

void check_summary(const RowSummary& summary) {
  if (summary.rows < 1) refuse("the summary has no rows");
  const Index p = std::ssize(summary.mean);
  bool agrees = p > 0 && std::ssize(summary.root) % p == 0;
  for (const auto* field :
       {&summary.mean_rest, &summary.lowest, &summary.highest, &summary.column_epsilons}) {
    agrees &= std::ssize(*field) == p;
  }
  const Index held = agrees ? std::ssize(summary.root) / p : 0;
  if (!agrees || (summary.rows <= p ? held != summary.rows : held < p)) {
    refuse("the summary's arrays do not agree in size");
  }
}

// S V^T, from the singular values and vectors. Scaling keeps the digits of a column of small
// values.
std::vector<double> compressed(const std::vector<double>& root, Index p, Context& context) {
  const MatrixView rows = as_rows(root, p);
  std::vector<double> result(std::min(rows.rows, p) * p);
  if (rows.rows < 2 || (array(root) == 0).all()) return result;
  const std::vector<double> exact(p, 0);
  const PcaResult fit =
      pca(rows, {.column_epsilons = exact, .center = false, .keep_rows = false}, context);
  for (Index k = 0; k < fit.real_axes; ++k) {
    array(&result[k * p], p) = std::sqrt(static_cast<double>(rows.rows) * fit.eigenvalues[k]) *
                               array(fit.loadings.data() + k * p, p) * array(fit.scale);
  }
  return result;
}

// Appends the table's rows, less its centre and then the shift. If it throws, the root is as it
// was.
void append(std::vector<double>& root, const Standardised& table, const Array& shift,
            Context& context) {
  const Index p = table.cols();
  const Index capacity = capacity_for(p);
  const std::size_t size_before = root.size();
  std::vector<double> fresh;
  std::vector<double>* to = &root;
  Stage stage(context, "summarising", static_cast<double>(table.rows()));
  try {
    for (Index first = 0; first < table.rows();) {
      if (std::ssize(*to) >= capacity * p) {
        const std::vector<double> few = compressed(*to, p, context);
        fresh.assign(few.begin(), few.end());
        to = &fresh;
      }
      const Index held = std::ssize(*to) / p;
      const Index count = std::min(table.rows() - first, capacity - held);
      if (std::cmp_greater((held + count) * p, to->capacity())) {
        const Index room = std::min(capacity, 8 * (held + count)) * p;
        require_memory(sizeof(double) * static_cast<double>((held + count) * p), "the summary",
                       "use fewer columns");
        to->reserve(fits_in_memory(4 * sizeof(double) * static_cast<double>(room)) ? room : 0);
        prefer_huge_pages(to->data(), sizeof(double) * to->capacity());
      }
      to->resize((held + count) * p);
      context.for_pieces(count, 64, 10 * static_cast<double>(p), [&](Index top, Index height) {
        const Output strip(&(*to)[(held + top) * p], height, p, p);
        table.reader.read(strip, first + top, 0);
        for (Index i = 0; i < height; ++i) {
          auto row = array(&strip(i, 0), p);
          row = (row - table.centre.head(p)) - shift;
        }
      });
      first += count;
      stage.advance(static_cast<double>(count));
    }
    stage.finish();
  } catch (...) {
    root.resize(size_before);
    throw;
  }
  if (to == &fresh) root = std::move(fresh);
}

// The table that was summarised, whose passes go over the root.
class SummarisedTable final : public CentredTable {
 public:
  SummarisedTable(const RowSummary& summary, Index p, Context& context)
      : CentredTable(summary.rows, p, ElementType::float64, Missing::error),
        summary_(summary),
        root_(as_rows(summary.root, p), Missing::error, context) {
    if (is_tall()) root_.treat_as_tall();
  }

  [[nodiscard]] bool has_rows() const override { return false; }
  [[nodiscard]] std::optional<Index> sparse_entries() const override { return {}; }
  [[nodiscard]] double pass_overhead() const override { return 0; }
  [[nodiscard]] RowMajor sample() const override {
    return array(summary_.mean).transpose().replicate(3, 1);
  }
  void check_cells(Context& /*context*/) const override {}

  Moments moments(CrossProducts* products, Context& context) const override {
    Moments found = root().moments(products, context);
    found.sums *= 0;  // The centre is the mean already.
    found.lowest.head(cols()) = array(summary_.lowest);
    found.highest.head(cols()) = array(summary_.highest);
    return found;
  }
  CrossProducts cross_products(const RowMajor& deflated, Context& context) const override {
    return root().cross_products(deflated, context);
  }
  void multiply_twice(Input x, Output y, Context& context) const override {
    root().multiply_twice(x, y, context);
  }
  void multiply_columns(Input x, Output out, Context& context) const override {
    root().multiply_columns(x, out, context);
  }
  void multiply_rows(Input /*x*/, Output /*out*/, double* /*norms*/,
                     Context& /*context*/) const override {
    refuse("a summary has no rows");
  }
  void multiply_rows(Input /*x*/, FloatOutput /*out*/, double* /*norms*/,
                     Context& /*context*/) const override {
    refuse("a summary has no rows");
  }

 private:
  const Standardised& root() const {
    root_.factor = factor;
    return root_;
  }

  const RowSummary& summary_;
  mutable Standardised root_;
};

}  // namespace

void add_rows(RowSummary& summary, const TableView& rows, ColumnEpsilons epsilons,
              Context& context) {
  const Index p = rows.cols();
  const bool is_first = summary.rows == 0;
  if (!is_first) check_summary(summary);
  if (p < 1) refuse("at least 1 column is needed");
  if (!is_first && p != std::ssize(summary.mean)) {
    refuse("the rows must have the ", summary.mean.size(), " columns of the earlier ones, got ", p);
  }
  const Precision precision(rows.type(), epsilons, p);
  if (rows.rows() == 0) return;
  Standardised table(rows, Missing::error, context);
  const RowMajor sample = table.sample();
  table.centre.head(p) = array(is_first ? &sample(1, 0) : summary.mean.data(), p);
  const Moments moments = table.moments(nullptr, context);
  if (!moments.sums.head(p).isFinite().all()) table.name_first_fault(context);

  const auto earlier = [&](const std::vector<double>& field, double at_first) {
    return is_first ? Array(Array::Constant(p, at_first)) : Array(array(field));
  };
  const auto batch = static_cast<double>(rows.rows());
  const double total = static_cast<double>(summary.rows) + batch;
  const Array offset = moments.sums.head(p) / batch;
  const Array step = offset - earlier(summary.mean_rest, 0);
  const Array moved = earlier(summary.mean_rest, 0) + step * (batch / total);
  const Array mean = table.centre.head(p) + moved;
  RowSummary next{
      .rows = summary.rows + rows.rows(),
      .mean = to_vector(mean),
      .mean_rest = to_vector((table.centre.head(p) - mean) + moved),
      .lowest = to_vector(earlier(summary.lowest, infinity).min(array(moments.lowest.data(), p))),
      .highest =
          to_vector(earlier(summary.highest, -infinity).max(array(moments.highest.data(), p))),
      .column_epsilons = to_vector(earlier(summary.column_epsilons, 0).max(precision.epsilons())),
      .root = {}};
  if (is_first) summary.root.clear();
  append(summary.root, table, offset - std::sqrt(static_cast<double>(summary.rows) / total) * step,
         context);
  next.root = std::move(summary.root);
  summary = std::move(next);
}

void compress(RowSummary& summary, Context& context) {
  if (summary.rows == 0) return;
  check_summary(summary);
  const Index p = std::ssize(summary.mean);
  summary.root = compressed(summary.root, p, context);
  // The extremes are cells of the table. Where they differ, wider bounds serve as well.
  const Precision precision(ElementType::float64, summary.column_epsilons, p);
  const Eigen::Map<const RowMajor> root(summary.root.data(), std::ssize(summary.root) / p, p);
  for (Index j = 0; j < p; ++j) {
    if (precision.is_constant(j, summary.lowest[j], summary.highest[j])) continue;
    const double reach = 2 * root.col(j).stableNorm();
    summary.lowest[j] = summary.mean[j] - reach;
    summary.highest[j] = summary.mean[j] + reach;
  }
}

PcaResult pca(const RowSummary& summary, const PcaOptions& options, Context& context) {
  check_summary(summary);
  if (!options.weights.empty() || !options.center)
    refuse("a summary is of centred rows of equal weight");
  PcaOptions own = options;
  own.keep_rows = false;
  if (own.column_epsilons.empty()) own.column_epsilons = summary.column_epsilons;
  SummarisedTable table(summary, std::ssize(summary.mean), context);
  return pca(table, own, context);
}

}  // namespace ordinate::detail
