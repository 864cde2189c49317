#include "tables/row_transforms.hpp"

#include "system/message.hpp"

namespace ordinate::detail {
namespace {

using Row = Eigen::Map<Array>;

// Most rows need none, and finding it would take longer than a short row does.
double unit_of(const Row& row) {
  const double largest = row.abs().maxCoeff();
  return largest > 0x1p-100 && largest < 0x1p100 ? 1 : 1 / power_of_two_above(largest);
}

RowScale by_sum(const Row& row, const RowSetting& /*setting*/) {
  const double unit = unit_of(row);
  return {.unit = unit, .total = (unit * row).abs().sum()};
}

RowScale by_length(const Row& row, const RowSetting& /*setting*/) {
  const double unit = unit_of(row);
  return {.unit = unit, .total = std::sqrt((unit * row).square().sum())};
}

RowScale by_centred_length(const Row& row, const RowSetting& setting) {
  const double unit = unit_of(row);
  const double mean = (unit * row).sum() / static_cast<double>(setting.width);
  const auto zeros = static_cast<double>(setting.width - row.size());
  return {.unit = unit,
          .total = std::sqrt((unit * row - mean).square().sum() + zeros * mean * mean),
          .centre = setting.keeps_zeros ? 0 : mean};
}

void divide(Row run, const RowScale& scale) {
  run = (scale.unit * run - scale.centre) / scale.total;
}

// Through whole packets, so that a value's bits do not depend on its place in the row.
void for_packets(const Row& run, const auto& visit) {
  for (Index i = 0; i < run.size(); i += lanes) {
    const Index count = std::min(lanes, run.size() - i);
    visit(count == lanes ? load(&run.data()[i]) : load_first(&run.data()[i], count), i, count);
  }
}

void map_packets(Row& run, const auto& map) {
  for_packets(run, [&](Packet values, Index at, Index count) {
    const Packet mapped = map(values);
    for (Index i = 0; i < count; ++i) run[at + i] = mapped[i];
  });
}

RowScale by_mean_log(const Row& row, const RowSetting& setting) {
  const double added = setting.pseudocount;
  if (setting.keeps_zeros) {
    return {.centre = Eigen::internal::plog(broadcast(added))[0], .pseudocount = added};
  }
  double sum = 0;
  for_packets(row, [&](Packet values, Index /*at*/, Index count) {
    Packet logs = Eigen::internal::plog(Packet(values + added));
    for (Index i = count; i < lanes; ++i) logs[i] = 0;
    sum += sum_of(logs);
  });
  return {.centre = sum / static_cast<double>(row.size()), .pseudocount = added};
}

}  // namespace

constexpr RowTransform to_presence{
    .scale_of = nullptr,
    .apply = [](Row run, const RowScale& /*scale*/) { run = (run != 0).cast<double>(); }};

constexpr RowTransform to_proportions{.scale_of = by_sum, .apply = divide};

constexpr RowTransform to_root_proportions{.scale_of = by_sum,
                                           .apply = [](Row run, const RowScale& scale) {
                                             for (double& value : run)
                                               value = std::sqrt(scale.unit * value / scale.total);
                                           }};

constexpr RowTransform to_unit_length{.scale_of = by_length, .apply = divide};

constexpr RowTransform to_centred_unit_length{
    .scale_of = by_centred_length, .apply = divide, .centres = true};

constexpr RowTransform to_log_one_plus{
    .scale_of = nullptr, .apply = [](Row run, const RowScale& /*scale*/) {
      map_packets(run, [](Packet values) {
        const Packet sums = values + 1.0;  // The last term puts back what this rounds away.
        return Eigen::internal::plog(sums) + (values - (sums - 1.0)) / sums;
      });
    }};

constexpr RowTransform to_centred_log_ratios{
    .scale_of = by_mean_log,
    .apply =
        [](Row run, const RowScale& scale) {
          map_packets(run, [&](Packet values) {
            return Eigen::internal::plog(Packet(values + scale.pseudocount)) - scale.centre;
          });
        },
    .centres = true};

void check_pseudocount(double pseudocount) {
  if (!(pseudocount >= 0 && pseudocount < infinity)) {
    throw OptionError("pseudocount", message("must be finite and at least 0, got ", pseudocount));
  }
}

}  // namespace ordinate::detail
