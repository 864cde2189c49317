#include "models/consistency.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <initializer_list>
#include <utility>

namespace ordinate::detail {
namespace {

// It cannot overflow.
bool is_product(Index size, Index a, Index b) { return a > 0 && size % a == 0 && size / a == b; }

bool has(const std::vector<double>& values, Index rows, Index cols = 1) {
  return (rows == 0 ? values.empty() : is_product(std::ssize(values), rows, cols)) &&
         std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

bool may_have(const std::vector<double>& values, Index count) {
  return values.empty() || has(values, count);
}

bool may_have(const Labels& labels, Index count) {
  return (labels.names.empty() || std::ssize(labels.names) == count) &&
         (labels.types.empty() || labels.types.size() == labels.names.size());
}

bool are_positive(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return value > 0; });
}

bool are_not_negative(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return value >= 0; });
}

bool is_tree(const std::vector<Index>& parents) {
  for (Index i = 1; i < std::ssize(parents); ++i) {
    if (parents[i] < 0 || parents[i] >= i) return false;
  }
  return !parents.empty() && parents[0] == -1;
}

bool are_below(std::span<const Index> positions, Index count) {
  return std::ranges::all_of(positions, [=](Index at) { return at >= 0 && at < count; });
}

bool is_sound(const StoredTable& table, Index n) {
  const Index count = std::ssize(table.values) / bytes_of(table.type);
  if (table.rows != n || table.cols < 1 || count * bytes_of(table.type) != std::ssize(table.values))
    return false;
  if (table.starts.empty()) return is_product(count, n, table.cols) && table.indices.empty();
  const auto [lines, length] = table.by_rows ? std::pair(n, table.cols) : std::pair(table.cols, n);
  if (std::ssize(table.starts) - 1 != lines || table.starts[0] != 0 ||
      table.starts.back() != count || !std::ranges::is_sorted(table.starts) ||
      std::ssize(table.indices) != count || !are_below(table.indices, length)) {
    return false;
  }
  for (Index i = 0; i < lines; ++i) {
    const auto line =
        std::span(table.indices).subspan(table.starts[i], table.starts[i + 1] - table.starts[i]);
    if (std::ranges::adjacent_find(line, std::greater_equal()) != line.end()) return false;
  }
  return true;
}

using Checks = std::initializer_list<std::pair<const char*, bool>>;

const char* first_failed(Checks checks) {
  const auto* failed = std::ranges::find(checks, false, &std::pair<const char*, bool>::second);
  return failed == checks.end() ? nullptr : failed->first;
}

const char* inconsistent_tree(const Model& model, bool has_tree, Index p) {
  const Index nodes = std::ssize(model.tree_parents);
  return first_failed(
      {{"tree_parents", has_tree ? is_tree(model.tree_parents) : nodes == 0},
       {"tree_lengths", has(model.tree_lengths, nodes) && are_not_negative(model.tree_lengths)},
       {"tree_nodes",
        std::ssize(model.tree_nodes) == (has_tree ? p : 0) && are_below(model.tree_nodes, nodes)},
       {"tree_names", may_have(model.tree_names, nodes)}});
}

// Among the fields that rotation, imputation and regression add to a PCA of p columns.
const char* inconsistent_extension(const Model& model, Index p, Index k) {
  const bool predicts = model.method == Method::regression;
  const Index m = predicts ? std::ssize(model.y_mean) : 0;
  return first_failed(
      {{"projection", has(model.projection, predicts || !model.projection.empty() ? p : 0, k)},
       {"imputation", has(model.imputation, model.missing == Missing::iterative ? p : 0, k)},
       {"y_mean", (m > 0) == predicts && has(model.y_mean, m)},
       {"y_columns", may_have(model.y_columns, m)},
       {"y_loadings", has(model.y_loadings, m, k)},
       {"y_scale", has(model.y_scale, m) && are_positive(model.y_scale)},
       {"y_is_vector", !model.y_is_vector || m == 1}});
}

}  // namespace

const char* inconsistent_field(const Model& model) {
  const bool is_pca = model.method != Method::pcoa;  // Or the x of a regression.
  const bool projects = is_pca || !model.loadings.empty();
  const bool measures = model.metric && !projects;
  const bool is_linear = model.metric && facts_of(*model.metric).is_linear;
  const Index k = std::ssize(model.eigenvalues);
  const Index n = std::ssize(model.squared_norms);
  const Index p = projects ? std::ssize(model.mean) : model.table.cols;
  const Index mixed = measures && facts_of(*model.metric).takes_mixed ? p : 0;
  const bool is_kernel = model.similarity == Similarity::kernel;
  const bool has_tree = measures && facts_of(*model.metric).takes_tree;
  const Checks checks{
      {"dtype",
       model.dtype == ElementType::float64 || (is_pca && model.dtype == ElementType::float32)},
      {"eigenvalues", k > 0 && has(model.eigenvalues, k) && model.eigenvalues[0] > 0},
      {"total_inertia", std::isfinite(model.total_inertia) && model.total_inertia > 0},
      {"metric", is_pca ? !model.metric : !projects || is_linear},
      {"mean", projects ? p > 0 && has(model.mean, p) : model.mean.empty()},
      {"loadings", has(model.loadings, projects ? p : 0, k)},
      {"scale", may_have(model.scale, is_pca ? p : 0) && are_positive(model.scale)},
      {"column_weights",
       may_have(model.column_weights, is_pca ? p : 0) && are_positive(model.column_weights)},
      {"squared_norms", (n == 0) == projects && has(model.squared_norms, n)},
      {"coordinates", has(model.coordinates, n, k)},
      {"correction_constant",
       std::isfinite(model.correction_constant) && model.correction_constant >= 0},
      {"similarity", model.similarity == Similarity::none || !(projects || measures)},
      {"kernel_diagonal",
       is_kernel ? has(model.kernel_diagonal, n) : may_have(model.kernel_diagonal, n)},
      {"largest_entry", std::isfinite(model.largest_entry)},
      {"table",
       measures ? is_sound(model.table, n) : model.table.cols == 0 && model.table.values.empty()},
      {"columns", may_have(model.columns, p)},
      {"label_column", may_have(model.label_column, 1)},
      {"objects", may_have(model.objects, n)},
      {"categorical", are_below(model.categorical, mixed)},
      {"column_epsilons", may_have(model.column_epsilons, measures ? p : 0)},
      {"extremes", model.extremes.empty() || is_product(std::ssize(model.extremes), 2, p)},
      {"ranked", are_below(model.ranked, mixed)},
      {"times", are_below(model.times, mixed)},
      {"levels", model.levels.names.size() == model.level_columns.size() &&
                     may_have(model.levels, std::ssize(model.level_columns)) &&
                     are_below(model.level_columns, mixed)},
      {"weights", may_have(model.weights, n) && are_not_negative(model.weights)},
      {"pseudocount", std::isfinite(model.pseudocount) && model.pseudocount >= 0}};
  const char* failed = first_failed(checks);
  if (failed == nullptr) failed = inconsistent_tree(model, has_tree, p);
  return failed != nullptr ? failed : inconsistent_extension(model, is_pca ? p : 0, k);
}

}  // namespace ordinate::detail
