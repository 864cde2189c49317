#include "methods/testing/effects.hpp"

#include <bit>
#include <map>

#include "kernels/products.hpp"

namespace ordinate::detail {
namespace {

// What each object has in one pass. Less for a tall table, whose passes are cheap.
Index bytes_for_each(Index objects) { return objects < 200'000 ? 4032 : 192; }

}  // namespace

Index Effects::add(std::span<const Array> columns) {
  const Index effect = std::ssize(rough_errors_);
  for (const Array& column : columns) vectors_.push_back({.values = column, .effect = effect});
  rough_errors_.push_back(
      columns.empty() ? 0 : static_cast<double>(columns.size()) * inertia_.rough_excess_error);
  return effect;
}

Index Effects::add(const Grouping& groups) {
  // With k groups of m, a label takes the bits of 2 k m, so floats hold it for 4 million objects.
  std::map<Index, std::size_t> of_size;
  for (const Index size : groups.sizes) ++of_size[size];
  std::map<Index, double> seen;
  std::vector<double> labels;
  labels.reserve(groups.sizes.size());
  for (const Index size : groups.sizes) {
    labels.push_back(static_cast<double>(size) +
                     seen[size]++ / static_cast<double>(std::bit_ceil(of_size[size])));
  }
  Array values = Array::Zero(padded(inertia_.size()));
  for (Index i = 0; i < inertia_.size(); ++i) values[i] = labels[groups.of_objects[i]];
  const Index effect = std::ssize(rough_errors_);
  groups_ = &groups;
  labels_.push_back({.values = values, .effect = effect, .df = groups.count() - 1});
  rough_errors_.push_back(std::sqrt(static_cast<double>(groups.count())) *
                          inertia_.rough_excess_error);
  return effect;
}

// Each column of each permutation is one column of x, and a pass takes as many as fit.
template <class T>
void Effects::add_sums(RowMajor& sums, Form form, const std::vector<Column>& columns,
                       std::span<const Index> permutations, Context& context) const {
  constexpr Index line = pad_width_of<T>;
  const Index n = inertia_.size();
  const Index each = std::ssize(columns);
  const Index all = each * std::ssize(permutations);
  const Index width = std::min<Index>(all, bytes_for_each(n) / Index{sizeof(T)});
  if (all == 0) return;
  RowMajorOf<T> x = workspace<T>(padded(n), padded_stride<T>(width));
  Array norms(width);
  for (Index done = 0; done < all; done += width) {
    const Index count = std::min(width, all - done);
    context.for_pieces(count, line, 40 * static_cast<double>(n), [&](Index first, Index length) {
      Shuffles::Order order;
      Array permuted = Array::Zero(padded(n));
      RowMajor rows(line, padded_stride(n));
      rows.bottomRows(line - length).setZero();
      for (Index k = 0; k < length; ++k) {
        const Index at = done + first + k;
        const Column& column = columns[at % each];
        if (k == 0 || at % each == 0) shuffles_.fill(permutations[at / each], order);
        for (Index i = 0; i < n; ++i) permuted[order[i]] = column.values[i];
        if (conditions_ != nullptr) conditions_->remove_from(permuted);
        norms[first + k] =
            conditions_ != nullptr ? permuted.square().sum() : static_cast<double>(column.df);
        array(&rows(k, 0), padded(n)) = permuted;
      }
      transpose(Strided<T>(x.middleCols(first, line)), rows.leftCols(padded(n)));
    });
    Array found = inertia_.level * norms.head(count);
    if constexpr (std::same_as<T, float>) {
      found += inertia_.rough_excess(form, x.leftCols(count), context);
    } else {
      found += inertia_.excess(form, x.leftCols(count), context);
    }
    for (Index k = 0; k < count; ++k)
      sums((done + k) / each, columns[(done + k) % each].effect) += found[k];
  }
}

void Effects::add_group_sums(RowMajor& sums, std::span<const Index> permutations,
                             Context& context) const {
  constexpr Index line = pad_width_of<float>;
  const Index n = inertia_.size();
  const Index width = round_up(8 * bytes_for_each(n) / (8 + groups_->count()), line);
  for (Index done = 0; done < sums.rows(); done += width) {
    const Index count = std::min(width, sums.rows() - done);
    GroupSums groupings(n, groups_->sizes, count);
    context.for_pieces(count, line, 40 * static_cast<double>(n), [&](Index first, Index length) {
      Shuffles::Order order;
      std::vector<std::uint8_t> permuted(n);
      for (Index k = first; k < first + length; ++k) {
        shuffles_.fill(permutations[done + k], order);
        std::uint8_t* to = permuted.data();
        const Index* group = groups_->of_objects.data();
        for (const std::uint32_t object : order) to[object] = static_cast<std::uint8_t>(*group++);
        groupings.set(k, permuted);
      }
    });
    sums.col(labels_[0].effect).segment(done, count) =
        inertia_.rough_excess(groupings, context) +
        inertia_.level * static_cast<double>(labels_[0].df);
  }
}

RowMajor Effects::exactly(std::span<const Index> permutations, Context& context) const {
  RowMajor sums = RowMajor::Zero(std::ssize(permutations), std::ssize(rough_errors_));
  add_sums<double>(sums, Form::products, vectors_, permutations, context);
  add_sums<double>(sums, Form::groups, labels_, permutations, context);
  return sums;
}

RowMajor Effects::roughly(std::span<const Index> permutations, Context& context) const {
  RowMajor sums = RowMajor::Zero(std::ssize(permutations), std::ssize(rough_errors_));
  add_sums<float>(sums, Form::products, vectors_, permutations, context);
  if (groups_ != nullptr && GroupSums::suits(groups_->count())) {
    add_group_sums(sums, permutations, context);
  } else {
    add_sums<float>(sums, Form::groups, labels_, permutations, context);
  }
  return sums;
}

}  // namespace ordinate::detail
