#include "methods/distances/range_guard.hpp"

#include "system/message.hpp"

namespace ordinate::detail {
namespace {

// Between these, no distance overflows a float, and those that underflow do not show.
constexpr double least_ordinary = 0x1p-80;
constexpr double most_ordinary = 0x1p80;

}  // namespace

RangeGuard::RangeGuard(const TableReader& table, const TableReader& other, const Measure& measure,
                       double largest, bool writes_floats)
    : table_(table),
      other_(other),
      writes_floats_(writes_floats),
      is_needed_(largest > most_ordinary ||
                 (writes_floats && largest > 0 && largest < least_ordinary)),
      least_reliable_(measure.least_reliable()),
      least_stored_(writes_floats ? std::numeric_limits<float>::min() : 0) {}

double RangeGuard::checked(Index row, Index col, double distance) const {
  if (distance < least_reliable_) {
    RowMajor pair(2, table_.cols());
    table_.read(pair.topRows(1), row, 0);
    other_.read(pair.bottomRows(1), col, 0);
    const Array differences = pair.row(0) - pair.row(1);
    const double unit = power_of_two_above(differences.abs().maxCoeff());
    distance = unit * std::sqrt((differences / unit).square().sum());
  }
  const double most =
      writes_floats_ ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  if (distance > most || (distance > 0 && distance < least_stored_)) {
    refuse("a distance is too ", distance > most ? "large" : "small", " for ",
           writes_floats_ ? "float32" : "a double", ": rescale the table");
  }
  return distance;
}

}  // namespace ordinate::detail
