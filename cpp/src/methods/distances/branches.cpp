#include "methods/distances/branches.hpp"

#include <bit>

#include "system/message.hpp"

namespace ordinate::detail {
namespace {

void check(const Tree& tree, Index columns) {
  const Index size = std::ssize(tree.parents);
  if (size == 0) throw OptionError("tree", "is needed for UniFrac");
  if (std::ssize(tree.lengths) != size || std::ssize(tree.nodes) != columns) {
    refuse("the tree needs a length for each of its ", size, " nodes, and a node for each of the ",
           columns, " columns");
  }
  double total = 0;
  for (Index i = 0; i < size; ++i) {
    if (tree.parents[i] >= i || tree.parents[i] < (i == 0 ? -1 : 0)) {
      refuse("node ", i, " of the tree must come after its parent, and node 0 be the only root");
    }
    if (!(tree.lengths[i] >= 0 && tree.lengths[i] < infinity)) {
      refuse("the branch above node ", i, " has the length ", tree.lengths[i]);
    }
    total += tree.lengths[i];
  }
  if (total == infinity) refuse("the branches are too long for a double: rescale the tree");
  for (const Index node : tree.nodes) {
    if (node < 0 || node >= size) refuse("the tree has no node ", node);
  }
}

// Numbers that are taken out in rising order, while larger ones are added.
class Pending {
 public:
  explicit Pending(Index size) : words_(1 + size / 64) {}

  void add(Index number) {
    words_[number / 64] |= std::uint64_t{1} << static_cast<unsigned>(number % 64);
  }

  void take_all(const auto& visit) {
    for (Index i = 0; i < std::ssize(words_); ++i) {
      for (; words_[i] != 0; words_[i] &= words_[i] - 1)
        visit(64 * i + std::countr_zero(words_[i]));
    }
  }

 private:
  std::vector<std::uint64_t> words_;
};

}  // namespace

Branches::Branches(const Tree& tree, Index columns) {
  check(tree, columns);
  const Index size = std::ssize(tree.parents);
  // A node has a branch of its own if it is a column's, or a fork, or the root.
  std::vector<Index> sources(size);
  for (const Index node : tree.nodes) sources[node] += 2;
  sources[0] += 2;
  std::vector<Index> branch(size, -1);  // That of its only child, if it has none.
  for (Index node = size - 1; node >= 0; --node) {
    if (sources[node] == 0) continue;
    if (sources[node] > 1) {
      branch[node] = std::ssize(lengths_);
      lengths_.push_back(0);
    }
    lengths_[branch[node]] += tree.lengths[node];
    if (node == 0) break;
    ++sources[tree.parents[node]];
    branch[tree.parents[node]] = branch[node];
  }
  parents_.assign(lengths_.size(), branch[0]);
  for (Index node = 1; node < size; ++node) {
    const Index above = branch[tree.parents[node]];
    if (branch[node] >= 0 && branch[node] != above) parents_[branch[node]] = above;
  }
  for (const Index node : tree.nodes) of_columns_.push_back(branch[node]);
}

SparseRows Branches::of(const TableReader& counts, bool is_weighted, Context& context) const {
  const SparseRows tips(counts, context);
  const Index size = std::ssize(parents_);
  // Calls visit(row, branch, value) on each entry, in order within its row.
  const auto for_entries = [&](const auto& visit) {
    const double cost = static_cast<double>(size) / 16 + 200 * tips.entries_per_row();
    context.for_pieces(tips.rows(), 64, cost, [&](Index first, Index count) {
      Pending pending(size);
      std::vector<double> below(size);
      for (Index row = first; row < first + count; ++row) {
        const auto values =
            tips.values.segment(tips.starts[row], tips.starts[row + 1] - tips.starts[row]);
        const double unit = 1 / power_of_two_above(values.maxCoeff());
        const double total = (unit * values).sum();
        for (Index k = 0; k < values.size(); ++k) {
          if (values[k] == 0) continue;
          const Index branch = of_columns_[tips.indices[tips.starts[row] + k]];
          below[branch] += unit * values[k];
          pending.add(branch);
        }
        pending.take_all([&](Index branch) {
          const double amount = below[branch];
          below[parents_[branch]] += amount;
          below[branch] = 0;
          pending.add(parents_[branch]);
          if (lengths_[branch] > 0)
            visit(row, branch, lengths_[branch] * (is_weighted ? amount / total : 1));
        });
      }
    });
  };
  SparseRows rows;
  rows.cols = size;
  rows.starts = Eigen::ArrayX<std::int64_t>::Zero(tips.rows() + 1);
  for_entries([&](Index row, Index /*branch*/, double /*value*/) { ++rows.starts[row + 1]; });
  rows.make_room();
  Eigen::ArrayX<std::int64_t> next = rows.starts;
  for_entries([&](Index row, Index branch, double value) {
    const Index at = next[row]++;
    rows.indices[at] = branch;
    rows.values[at] = value;
  });
  return rows;
}

}  // namespace ordinate::detail
