#include "methods/distances/measure.hpp"

namespace ordinate::detail {
namespace {

const RowTransform* transform_of(Metric metric) {
  switch (metric) {
    case Metric::jaccard:
    case Metric::dice: return &to_presence;
    case Metric::cosine: return &to_unit_length;  // Then 1 - cos is half the squared distance.
    case Metric::hellinger: return &to_root_proportions;
    case Metric::correlation: return &to_centred_unit_length;
    case Metric::aitchison: return &to_centred_log_ratios;
    default: return nullptr;
  }
}

// The largest value is taken as high as sums of terms allow, which leaves the most room below it.
constexpr double top_for_squares = 0x1p480;
constexpr double top_for_magnitudes = 0x1p960;

}  // namespace

Measure::Measure(Metric metric, double largest, const RowSetting& setting)
    : metric_(metric),
      sums_squares_(metric == Metric::euclidean || metric == Metric::nan_euclidean ||
                    transform_of(metric) != nullptr),
      transform_(transform_of(metric)),
      setting_(setting),
      unit_(std::max(
          power_of_two_above(largest) / (sums_squares_ ? top_for_squares : top_for_magnitudes),
          0x1p-1020)) {}

bool Measure::centres(Metric metric) {
  const RowTransform* transform = transform_of(metric);
  return transform != nullptr && transform->centres;
}

double Measure::least_reliable() const {
  return metric_ == Metric::euclidean ? unit_ / top_for_squares : 0;
}

RowScale Measure::scale_of(double* row, Index count) const {
  return needs_whole_rows() && count > 0 ? transform_->scale_of(array(row, count), setting_)
                                         : RowScale();
}

double Measure::prepare_run(double* values, Index count, RowScale scale) const {
  if (count == 0) return 0;
  transform(values, count, scale);
  const double factor = this->factor();
  double size = 0;
  with_term([&]<class Term>(Term /*term*/) {
    const Index whole = round_down(count, lanes);
    Packet sums{};
    for (Index i = 0; i < whole; i += lanes) {
      const Packet scaled = factor * load(values + i);
      store(values + i, scaled);
      sums += Term::term(scaled, Packet{});
    }
    size = sum_of(sums);
    for (Index i = whole; i < count; ++i) size += Term::term(values[i] *= factor, 0.0);
  });
  return size;
}

Array Measure::prepare(SparseRows& rows, Context& context) const {
  Array sizes(rows.rows());
  const double cost = 100 + 20 * rows.entries_per_row();
  context.for_pieces(rows.rows(), 64, cost, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      sizes[i] = prepare(rows.values.data() + rows.starts[i], rows.starts[i + 1] - rows.starts[i]);
    }
  });
  return sizes;
}

Array Measure::for_finish(const SparseRows& rows, const Array& sizes) const {
  if (!centres(metric_)) return sizes;
  Array sums(rows.rows());
  for (Index i = 0; i < rows.rows(); ++i) {
    sums[i] = rows.values.segment(rows.starts[i], rows.starts[i + 1] - rows.starts[i]).sum();
  }
  return sums / std::sqrt(static_cast<double>(setting_.width));
}

void Measure::finish(double* sums, Index count, double own, const double* others) const {
  const auto each = [&](auto distance) {
    for (Index j = 0; j < count; ++j) sums[j] = distance(sums[j], own + others[j]);
  };
  if (setting_.keeps_zeros && centres(metric_)) {
    array(sums, count) = (array(sums, count) - (own - array(others, count)).square()).max(0.0);
  }
  // Rows are of size 0 if no branch of theirs has a length.
  constexpr double least = std::numeric_limits<double>::min();
  const double scale = unit_;
  const auto width = static_cast<double>(setting_.width);
  using enum Metric;
  switch (metric_) {
    case euclidean:
    case nan_euclidean: each([=](double sum, double) { return scale * std::sqrt(sum); }); break;
    case cityblock:
    case weighted_unifrac: each([=](double sum, double) { return scale * sum; }); break;
    case cosine:
    case correlation: each([](double sum, double) { return sum / 2; }); break;
    case hellinger:
    case aitchison: each([](double sum, double) { return std::sqrt(sum); }); break;
    case braycurtis:
    case dice:
    case weighted_normalized_unifrac:
      each([=](double sum, double both) { return std::min(1.0, sum / std::max(both, least)); });
      break;
    case jaccard:
    case unweighted_unifrac:
      each([=](double sum, double both) {
        return std::min(1.0, 2 * sum / std::max(both + sum, least));
      });
      break;
    case hamming: each([=](double sum, double) { return sum / width; }); break;
    case canberra:
    case gower: break;
  }
}

}  // namespace ordinate::detail
