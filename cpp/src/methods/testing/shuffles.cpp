#include "methods/testing/shuffles.hpp"

#include <numeric>

#include "kernels/random.hpp"
#include "system/message.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {

Shuffles::Shuffles(const Permutations& permutations, Index objects, Context& context)
    : count_(permutations.given ? permutations.given->rows : permutations.count),
      size_(objects),
      seed_(permutations.seed),
      given_(permutations.given) {
  const std::span<const Index> strata = permutations.strata;
  if (count_ < 0) throw OptionError("permutations", message("must be at least 0, got ", count_));
  if (objects > INT32_MAX) refuse("at most ", INT32_MAX, " objects can be permuted");
  strata_.resize(strata.empty() ? 1 : count_groups(strata, objects));
  for (Index i = 0; i < objects; ++i) {
    if (!strata.empty() && strata[i] < 0)
      throw CellError(i, CellError::whole_row, "has no stratum");
    strata_[strata.empty() ? 0 : strata[i]].push_back(static_cast<std::uint32_t>(i));
  }
  if (!strata.empty() &&
      std::ranges::all_of(strata_, [](const Order& stratum) { return stratum.size() < 2; })) {
    throw OptionError("strata", "has a stratum for each object, so nothing can be permuted");
  }
  if (!given_) return;
  if (given_->cols != objects) {
    throw OptionError("permutations", message("must have a column for each of the ", objects,
                                              " objects, got ", given_->cols));
  }
  for (Index which = 0; which < count_; ++which) {
    check_given(which, strata);
    context.checkpoint();
  }
}

void Shuffles::check_given(Index which, std::span<const Index> strata) const {
  std::vector<double> row(size_);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  RowReader(*given_).read(row.data(), which, 0, size_);
  std::vector<char> is_taken(size_);
  for (Index i = 0; i < size_; ++i) {
    const double object = row[i];
    if (!(object >= 0 && object < static_cast<double>(size_) && object == std::floor(object)) ||
        std::exchange(is_taken[static_cast<Index>(object)], 1) != 0) {
      throw OptionError("permutations", message("must have each number from 0 to ", size_ - 1,
                                                " once in each row, but row ", which, " has ",
                                                object, " in column ", i));
    }
    if (!strata.empty() && strata[static_cast<Index>(object)] != strata[i]) {
      throw OptionError("permutations", message("must keep to the strata, but row ", which,
                                                " takes object ", object, " out of its own"));
    }
  }
}

Shuffles Shuffles::among(std::span<const Index> objects) const {
  Shuffles part = *this;
  part.size_ = std::ssize(objects);
  part.places_.assign(size_, -1);
  for (Index i = 0; i < part.size_; ++i) part.places_[objects[i]] = i;
  for (Order& stratum : part.strata_) {
    std::erase_if(stratum, [&](std::uint32_t object) { return part.places_[object] < 0; });
    for (std::uint32_t& object : stratum) object = static_cast<std::uint32_t>(part.places_[object]);
  }
  return part;
}

void Shuffles::fill(Index which, Order& order) const {
  order.resize(size_);
  std::iota(order.begin(), order.end(), 0);
  if (which == identity) return;
  if (given_) {
    std::vector<double> row(given_->cols);
    RowReader(*given_).read(row.data(), which, 0, given_->cols);
    const auto place = [&](Index object) { return places_.empty() ? object : places_[object]; };
    for (Index i = 0; i < given_->cols; ++i) {
      if (place(i) < 0) continue;
      auto next = static_cast<Index>(row[i]);
      while (place(next) < 0) next = static_cast<Index>(row[next]);
      order[place(i)] = static_cast<std::uint32_t>(place(next));
    }
    return;
  }
  Random random(seed_, which);
  for (const Order& stratum : strata_) {
    for (std::uint32_t i = 1; i < stratum.size(); ++i) {
      std::swap(order[stratum[i]], order[stratum[random.below(i + 1)]]);
    }
  }
}

void Shuffles::for_each(double operations_each, Context& context,
                        FunctionRef<void(const Order&)> visit) const {
  Stage stage(context, "permuting", static_cast<double>(count_));
  context.for_pieces(count_, 16, operations_each + 30 * static_cast<double>(size_),
                     [&](Index first, Index count) {
                       Order order;
                       for (Index which = first; which < first + count; ++which) {
                         fill(which, order);
                         visit(order);
                       }
                       stage.advance(static_cast<double>(count));
                     });
  stage.finish();
}

}  // namespace ordinate::detail
