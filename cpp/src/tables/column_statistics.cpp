// Moments are summed about a guess at the mean, and then moved to the true one. That loses nothing
// unless the guess was many standard deviations off; then the pass is made again.

#include "tables/column_statistics.hpp"

#include <atomic>

#include "tables/precision.hpp"

namespace ordinate::detail {
namespace {

constexpr int max_passes = 4;

// The median of three rows, so that one far from the rest does not count.
void guess_centre(CentredTable& table) {
  const RowMajor sample = table.sample();
  for (Index j = 0; j < table.cols(); ++j) {
    const auto [low, high] = std::minmax(sample(0, j), sample(1, j));
    const double median = std::max(low, std::min(high, sample(2, j)));
    table.centre[j] = std::isfinite(median) ? median : 0;
  }
}

// From the products about a guess that was `offsets` from the means.
void to_correlations(CrossProducts& sums, double n, const Array& offsets,
                     const Array& inverse_spreads, Context& context) {
  const Index p = offsets.size();
  // The products' errors are in proportion to the squares about the guess.
  sums.error *= 1 + n * (offsets * inverse_spreads).square().mean();
  RowMajor& products = sums.values;
  context.for_pieces(products.rows(), 32, 10 * static_cast<double>(p), [&](Index top, Index count) {
    for (Index i = top; i < top + count; ++i) {
      double* row = &products(i, 0);
      for (Index j = 0; j < p; ++j) {
        const double scale = inverse_spreads[i] * inverse_spreads[j];
        row[j] = scale > 0 ? (row[j] - n * offsets[i] * offsets[j]) * scale : 0;
      }
    }
  });
}

}  // namespace

ColumnStatistics centre_columns(CentredTable& table, ColumnEpsilons epsilons,
                                bool with_correlations, Context& context) {
  const Index p = table.cols();
  const auto n = static_cast<double>(table.rows());
  const Precision precision(table.type, epsilons, p);
  if (!table.sparse_entries()) guess_centre(table);
  ColumnStatistics result{
      .spread = Array::Zero(p), .missing = {}, .empty_column = {}, .correlations = {}};

  Array offsets = Array::Zero(p);
  Array inverse_spreads = Array::Zero(p);
  std::atomic<bool> accurate{false};
  for (int pass = 0; pass < max_passes && !accurate; ++pass) {
    Moments moments = table.moments(with_correlations ? &result.correlations : nullptr, context);
    if (!moments.sums.head(p).isFinite().all()) table.name_first_fault(context);
    result.missing = moments.missing;
    accurate = true;
    const auto settle = [&](Index j) {
      const double range = moments.highest[j] - moments.lowest[j];
      if (range < 0) return true;
      if (precision.is_constant(j, moments.lowest[j], moments.highest[j])) {
        table.centre[j] = moments.lowest[j] + range / 2;
        return true;
      }
      const double factor = table.factor[j];
      const double offset = moments.sums[j] / (n - moments.missing[j]);
      const double moved = offset * moments.sums[j];
      const double squares = moments.squares[j] - moved;
      bool is_sound = range * factor > 1e-100 && range * factor < 1e100 && moved <= 64 * squares;
      // Products take a missing value for the centre, which must then be the mean already.
      is_sound &= !with_correlations || moments.missing[j] == 0 || pass > 0;
      table.centre[j] += offset / factor;
      table.factor[j] = 1 / power_of_two_above(range);
      result.spread[j] = std::sqrt(squares) / factor;
      offsets[j] = offset;
      inverse_spreads[j] = 1 / std::sqrt(squares);
      return is_sound;
    };
    context.for_pieces(p, 1024, 200, [&](Index first, Index count) {
      for (Index j = first; j < first + count; ++j) {
        if (!settle(j)) accurate = false;
      }
    });
    result.with_partner = std::move(moments.with_partner);
    for (Index i = 0; i < result.with_partner.rows(); ++i) {
      auto row = array(&result.with_partner(i, 0), p);
      row = (inverse_spreads > 0)
                .select((row - moments.partner_sums[i] * offsets) * inverse_spreads, 0.0);
    }
    for (Index j = p - 1; j >= 0; --j) {
      if (moments.highest[j] < moments.lowest[j]) result.empty_column = j;
    }
  }
  if (!result.spread.isFinite().all()) table.name_first_fault(context);

  to_correlations(result.correlations, n, offsets, inverse_spreads, context);
  return result;
}

void uncentre_columns(CentredTable& table, ColumnStatistics& statistics, Context& context) {
  const Index p = table.cols();
  const Array offsets =
      (static_cast<double>(table.rows()) - statistics.missing.head(p)).abs().sqrt() *
      table.centre.head(p);
  const Array norms =
      statistics.spread.binaryExpr(offsets, [](double a, double b) { return std::hypot(a, b); });
  if (!norms.isFinite().all()) table.name_first_fault(context);
  const Array about_mean = (norms > 0).select(statistics.spread / norms, 0.0);
  const Array of_mean = (norms > 0).select(offsets / norms, 0.0);
  RowMajor& products = statistics.correlations.values;
  context.for_pieces(products.rows(), 32, 5 * static_cast<double>(p), [&](Index top, Index count) {
    for (Index i = top; i < top + count; ++i) {
      auto row = array(&products(i, 0), p);
      row = row * about_mean[i] * about_mean + of_mean[i] * of_mean;
    }
  });
  statistics.spread = norms;
  table.centre.setZero();
}

}  // namespace ordinate::detail
