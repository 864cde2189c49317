#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "ordinate/distances.hpp"
#include "ordinate/regression.hpp"

// Model files: all that placing new rows needs, for any program on any platform.
namespace ordinate {

enum class Method : std::uint8_t { pca, pcoa, regression };

struct Labels {
  std::vector<std::string> names{};  ///< In UTF-8. Empty if there are no labels.
  /// For each, the type that its name spells, such as "int", or "" for text. Empty if all are text.
  std::vector<std::string> types{};
};

/// A copy of a table, in its own element type.
struct ORDINATE_API StoredTable {
  ElementType type = ElementType::float64;
  bool by_rows = true;
  Index rows = 0;
  Index cols = 0;
  std::vector<std::byte> values{};
  std::vector<Index> indices{};  ///< These two are a SparseView's, and empty if the table is dense.
  std::vector<Index> starts{};

  static StoredTable copy_of(const TableView& table);
  [[nodiscard]] TableView view() const;
};

/// A fit that owns its arrays. Those that its kind has no use for are empty.
struct Model {  // NOLINT(clang-analyzer-optin.performance.Padding): its order is the file's.
  Method method = Method::pca;
  ElementType dtype = ElementType::float64;  ///< Of the fit's coordinates.
  std::vector<double> eigenvalues{};
  double total_inertia = 0;
  std::optional<Metric> metric{};  ///< For a PCoA of a table.
  Labels columns{};                ///< Of the table. New rows must have them in this order.
  Labels label_column{};           ///< The column of a frame that held the rows' labels.

  // A PCA, a `linear_pcoa`, or the x of a regression: see PcaModel.
  std::vector<double> loadings{};
  std::vector<double> mean{};
  std::vector<double> scale{};
  std::vector<double> column_weights{};
  Missing missing = Missing::error;

  // Any other PCoA: see PcoaModel.
  Labels objects{};  ///< Distances to them must come in this order.
  std::vector<double> coordinates{};
  std::vector<double> squared_norms{};
  Correction correction = Correction::none;
  double correction_constant = 0;
  Similarity similarity = Similarity::none;
  std::vector<double> kernel_diagonal{};
  double largest_entry = 0;
  StoredTable table{};  ///< With a metric: the rows that new ones are measured against.

  // With Metric::gower: see DistanceOptions.
  std::vector<Index> categorical{};
  std::vector<double> column_epsilons{};
  std::vector<double> extremes{};  ///< Each column's lowest and highest, if not the table's.
  std::vector<Index> ranked{};     ///< Columns of ordered categories.
  std::vector<Index> times{};      ///< Columns of microseconds, since 1970 if they are dates.
  /// The categories. Each is the number of its place among those of its column, from 0.
  Labels levels{};
  std::vector<Index> level_columns{};

  std::vector<double> weights{};  ///< Of the objects.
  double pseudocount = 1;

  // With UniFrac: see Tree.
  std::vector<Index> tree_parents{};
  std::vector<double> tree_lengths{};
  std::vector<Index> tree_nodes{};
  Labels
      tree_names{};  ///< Of each node, for new rows that have other features. Only tips have one.

  std::vector<double> projection{};  ///< See PcaModel.
  std::vector<double> imputation{};

  // A regression: see RegressionModel.
  Labels y_columns{};
  std::vector<double> y_loadings{};
  std::vector<double> y_mean{};
  std::vector<double> y_scale{};
  bool y_is_vector = false;  ///< Whether Python gives a number for each row, and not a row of one.

  /// Calls visit(name, field) on each field of a model, as its file names and orders them.
  static void for_each_field(auto& model, const auto& visit) {
#define ORDINATE_FIELD(name) visit(#name, model.name)
    ORDINATE_FIELD(method), ORDINATE_FIELD(dtype), ORDINATE_FIELD(eigenvalues);
    ORDINATE_FIELD(total_inertia), ORDINATE_FIELD(metric);
    ORDINATE_FIELD(columns.names), ORDINATE_FIELD(columns.types);
    ORDINATE_FIELD(label_column.names), ORDINATE_FIELD(label_column.types);
    ORDINATE_FIELD(loadings), ORDINATE_FIELD(mean), ORDINATE_FIELD(scale);
    ORDINATE_FIELD(column_weights), ORDINATE_FIELD(missing);
    ORDINATE_FIELD(objects.names), ORDINATE_FIELD(objects.types);
    ORDINATE_FIELD(coordinates), ORDINATE_FIELD(squared_norms);
    ORDINATE_FIELD(correction), ORDINATE_FIELD(correction_constant), ORDINATE_FIELD(similarity);
    ORDINATE_FIELD(kernel_diagonal), ORDINATE_FIELD(largest_entry);
    ORDINATE_FIELD(table.type), ORDINATE_FIELD(table.by_rows);
    ORDINATE_FIELD(table.rows), ORDINATE_FIELD(table.cols);
    ORDINATE_FIELD(table.values), ORDINATE_FIELD(table.indices), ORDINATE_FIELD(table.starts);
    ORDINATE_FIELD(categorical), ORDINATE_FIELD(column_epsilons), ORDINATE_FIELD(extremes);
    ORDINATE_FIELD(ranked), ORDINATE_FIELD(times);
    ORDINATE_FIELD(levels.names), ORDINATE_FIELD(levels.types), ORDINATE_FIELD(level_columns);
    ORDINATE_FIELD(weights), ORDINATE_FIELD(pseudocount);
    ORDINATE_FIELD(tree_parents), ORDINATE_FIELD(tree_lengths), ORDINATE_FIELD(tree_nodes);
    ORDINATE_FIELD(tree_names.names), ORDINATE_FIELD(projection), ORDINATE_FIELD(imputation);
    ORDINATE_FIELD(y_columns.names), ORDINATE_FIELD(y_columns.types), ORDINATE_FIELD(y_loadings);
    ORDINATE_FIELD(y_mean), ORDINATE_FIELD(y_scale), ORDINATE_FIELD(y_is_vector);
#undef ORDINATE_FIELD
  }
};

ORDINATE_API Model model_of(const PcaResult& fit);
ORDINATE_API Model model_of(const LinearPcoaResult& fit);
ORDINATE_API Model model_of(const RegressionResult& fit);
/// It takes distances to the fitted objects.
ORDINATE_API Model model_of(const PcoaResult& fit);
/// It takes rows of the table whose `pairwise_distances` were fitted, and holds a copy of that.
ORDINATE_API Model model_of(const PcoaResult& fit, const TableView& table, Metric metric,
                            const DistanceOptions& options = {});

/// The file appears whole or not at all.
ORDINATE_API void save_model(const Model& model, const std::filesystem::path& path);

template <class Result>
  requires requires(const Result& fit) { model_of(fit); }
void save_model(const Result& fit, const std::filesystem::path& path) {
  save_model(model_of(fit), path);
}

/// Throws std::invalid_argument for a file that is damaged, of a later format, or no model.
ORDINATE_API Model load_model(const std::filesystem::path& path);

/// As the fit's own, with the same bits. `out` takes a row of `eigenvalues.size()` for each row.
ORDINATE_API void transform(const Model& model, const TableView& rows, Span<double> out,
                            const Execution& execution = {});
/// For a regression: a row of `y_mean.size()` for each row.
ORDINATE_API void predict(const Model& model, const TableView& rows, Span<double> out,
                          const Execution& execution = {});
/// These are for a PCA or a regression.
ORDINATE_API void transform(const Model& model, const TableView& rows, Span<float> out,
                            const Execution& execution = {});
ORDINATE_API Matrix inverse_transform(const Model& model, const MatrixView& coordinates,
                                      const Execution& execution = {});
ORDINATE_API void inverse_transform(const Model& model, const MatrixView& coordinates,
                                    Span<double> out, const Execution& execution = {});
ORDINATE_API void inverse_transform(const Model& model, const MatrixView& coordinates,
                                    Span<float> out, const Execution& execution = {});

}  // namespace ordinate
