// Each public function that the core implements. A file defines ORDINATE_ENTRY_IN, and includes
// this list: see core.hpp.

ORDINATE_WITH_OPTIONS(EigenResult, symmetric_eigen,
                      (const MatrixView& matrix, const EigenOptions& options), (matrix, options))
ORDINATE_WITH_OPTIONS(void, check, (const PcoaOptions& options, Index n, double extra_bytes),
                      (options, n, extra_bytes))
ORDINATE_WITH_OPTIONS(PcoaResult, pcoa, (const DistanceView& distances, const PcoaOptions& options),
                      (distances, options))
ORDINATE_WITH_EXECUTION(void, transform,
                        (const PcoaModel& model, const MatrixView& rows, Span<double> out),
                        (model, rows, out))
ORDINATE_WITH_EXECUTION(void, double_center, (const DistanceView& distances, Span<double> out),
                        (distances, out))
ORDINATE_WITH_EXECUTION(double, lingoes_constant, (const DistanceView& distances), (distances))
ORDINATE_WITH_EXECUTION(double, cailliez_constant, (const DistanceView& distances), (distances))
ORDINATE_WITH_OPTIONS(void, pairwise_distances,
                      (const TableView& table, Metric metric, DistanceBuffer out,
                       const DistanceOptions& options),
                      (table, metric, out, options))
ORDINATE_WITH_OPTIONS(void, pairwise_distances,
                      (const TableView& table, const TableView& other, Metric metric,
                       DistanceBuffer out, const DistanceOptions& options),
                      (table, other, metric, out, options))
ORDINATE_WITH_OPTIONS(LinearPcoaResult, linear_pcoa,
                      (const TableView& table, Metric metric, const PcoaOptions& options),
                      (table, metric, options))
ORDINATE_WITH_EXECUTION(void, linear_transform,
                        (Span<const double> loadings, Span<const double> mean, Metric metric,
                         const TableView& rows, Span<double> out),
                        (loadings, mean, metric, rows, out))
ORDINATE_WITH_EXECUTION(Matrix, column_extremes, (const TableView& table), (table))
ORDINATE_WITH_EXECUTION(std::vector<double>, select_objects,
                        (const DistanceView& distances, Span<const Index> objects),
                        (distances, objects))
ORDINATE_WITH_OPTIONS(void, check, (const MdsOptions& options, Index n, double extra_bytes),
                      (options, n, extra_bytes))
ORDINATE_WITH_OPTIONS(MdsResult, mds, (const DistanceView& distances, const MdsOptions& options),
                      (distances, options))
ORDINATE_WITH_OPTIONS(PcaResult, pca, (const TableView& table, const PcaOptions& options),
                      (table, options))
ORDINATE_WITH_EXECUTION(void, transform,
                        (const PcaModel& model, const TableView& rows, Span<double> out),
                        (model, rows, out))
ORDINATE_WITH_EXECUTION(void, transform,
                        (const PcaModel& model, const TableView& rows, Span<float> out),
                        (model, rows, out))
ORDINATE_WITH_EXECUTION(Matrix, inverse_transform,
                        (const PcaModel& model, const MatrixView& coordinates),
                        (model, coordinates))
ORDINATE_WITH_EXECUTION(std::vector<double>, squared_norms,
                        (const PcaModel& model, const TableView& rows, Span<const Index> groups,
                         Span<const double> weights),
                        (model, rows, groups, weights))
ORDINATE_WITH_EXECUTION(std::vector<double>, squared_residuals,
                        (const PcaModel& model, const TableView& rows), (model, rows))
ORDINATE_WITH_EXECUTION(void, inverse_transform,
                        (const PcaModel& model, const MatrixView& coordinates, Span<double> out),
                        (model, coordinates, out))
ORDINATE_WITH_EXECUTION(void, inverse_transform,
                        (const PcaModel& model, const MatrixView& coordinates, Span<float> out),
                        (model, coordinates, out))
ORDINATE_WITH_EXECUTION(void, add_rows,
                        (RowSummary & summary, const TableView& rows, ColumnEpsilons epsilons),
                        (summary, rows, epsilons))
ORDINATE_WITH_EXECUTION(void, compress, (RowSummary & summary), (summary))
ORDINATE_WITH_OPTIONS(PcaResult, pca, (const RowSummary& summary, const PcaOptions& options),
                      (summary, options))
ORDINATE_ENTRY(Variables, variables,
               (const PcaModel& model, Span<const double> eigenvalues,
                Span<const double> column_inertias),
               (model, eigenvalues, column_inertias), Execution{})
ORDINATE_ENTRY_IN(batch::, batch::EigenResult, symmetric_eigen,
                  (const batch::Stack& stack, const batch::Options& options), (stack, options),
                  options.execution)
ORDINATE_ENTRY_IN(batch::, batch::PcaResult, pca,
                  (const batch::Stack& stack, const batch::PcaOptions& options), (stack, options),
                  options.execution)
ORDINATE_ENTRY_IN(batch::, batch::PcoaResult, pcoa,
                  (const batch::Stack& stack, const batch::Options& options), (stack, options),
                  options.execution)

ORDINATE_WITH_OPTIONS(PcoaResult, pcoa, (const Remote& distances, const PcoaOptions& options),
                      (distances, options))
ORDINATE_WITH_EXECUTION(double, lingoes_constant, (const Remote& distances), (distances))
ORDINATE_WITH_EXECUTION(double, cailliez_constant, (const Remote& distances), (distances))
ORDINATE_WITH_OPTIONS(PcaResult, pca, (const Remote& table, const PcaOptions& options),
                      (table, options))
ORDINATE_WITH_OPTIONS(LinearPcoaResult, linear_pcoa,
                      (const Remote& table, Metric metric, const PcoaOptions& options),
                      (table, metric, options))
ORDINATE_WITH_EXECUTION(Message, answer, (Span<const double> request, Span<const Piece> pieces),
                        (request, pieces))
ORDINATE_WITH_EXECUTION(Index, choose_components, (const Scree& scree, AxisRule rule),
                        (scree, rule))
ORDINATE_WITH_OPTIONS(HornResult, parallel_analysis,
                      (const Scree& scree, const HornOptions& options), (scree, options))
ORDINATE_WITH_OPTIONS(Variables, project_variables,
                      (const MatrixView& coordinates, const TableView& table,
                       const VariableOptions& options),
                      (coordinates, table, options))
ORDINATE_ENTRY(Categories, project_categories,
               (const MatrixView& coordinates, Span<const Index> groups,
                Span<const double> weights),
               (coordinates, groups, weights), Execution{})
ORDINATE_WITH_EXECUTION(Matrix, procrustes,
                        (const MatrixView& coordinates, const MatrixView& from,
                         const MatrixView& onto),
                        (coordinates, from, onto))
ORDINATE_WITH_EXECUTION(Matrix, contributions,
                        (const MatrixView& coordinates, Span<const double> weights),
                        (coordinates, weights))
ORDINATE_WITH_EXECUTION(Matrix, cos2,
                        (const MatrixView& coordinates, Span<const double> squared_norms,
                         Span<const double> eigenvalues),
                        (coordinates, squared_norms, eigenvalues))

ORDINATE_WITH_EXECUTION(Matrix, weighted_averages,
                        (const MatrixView& coordinates, const TableView& counts),
                        (coordinates, counts))
ORDINATE_WITH_EXECUTION(void, check_distances, (const DistanceView& distances), (distances))
ORDINATE_WITH_EXECUTION(std::vector<std::string>, rows_as_text,
                        (const DistanceView& distances, Index first, Index count, char delimiter),
                        (distances, first, count, delimiter))
ORDINATE_WITH_OPTIONS(Prepared, prepare, (const TableView& table, const PrepareOptions& options),
                      (table, options))
ORDINATE_WITH_OPTIONS(Anova, permanova,
                      (const DistanceView& distances, const Design& design, By by,
                       const TestOptions& options),
                      (distances, design, by, options))
ORDINATE_WITH_OPTIONS(Anova, permanova,
                      (const Remote& distances, const Design& design, By by,
                       const TestOptions& options),
                      (distances, design, by, options))
ORDINATE_WITH_OPTIONS(PairwisePermanova, pairwise_permanova,
                      (const DistanceView& distances, const Predictor& groups,
                       const TestOptions& options),
                      (distances, groups, options))
ORDINATE_WITH_OPTIONS(Permdisp, permdisp,
                      (const DistanceView& distances, const Predictor& groups, Center center,
                       const TestOptions& options),
                      (distances, groups, center, options))
ORDINATE_WITH_OPTIONS(Mantel, mantel,
                      (const DistanceView& a, const DistanceView& b, const MantelOptions& options),
                      (a, b, options))
ORDINATE_WITH_OPTIONS(Envfit, envfit,
                      (const MatrixView& coordinates, const std::vector<Predictor>& predictors,
                       const EnvfitOptions& options),
                      (coordinates, predictors, options))
ORDINATE_WITH_OPTIONS(ConstrainedResult, dbrda,
                      (const DistanceView& distances, const Design& design,
                       const ConstrainedOptions& options),
                      (distances, design, options))
ORDINATE_WITH_OPTIONS(ConstrainedResult, rda,
                      (const TableView& table, const Design& design,
                       const ConstrainedOptions& options),
                      (table, design, options))
ORDINATE_WITH_OPTIONS(Anova, rda_anova,
                      (const TableView& table, bool scale, const Design& design, By by,
                       const TestOptions& options),
                      (table, scale, design, by, options))

ORDINATE_WITH_OPTIONS(RegressionResult, pls,
                      (const TableView& x, const TableView& y, const RegressionOptions& options),
                      (x, y, options))
ORDINATE_WITH_OPTIONS(RegressionResult, pcr,
                      (const TableView& x, const TableView& y, const RegressionOptions& options),
                      (x, y, options))
ORDINATE_WITH_OPTIONS(RegressionResult, reduced_rank_regression,
                      (const TableView& x, const TableView& y, const RegressionOptions& options),
                      (x, y, options))
ORDINATE_WITH_OPTIONS(CanonicalResult, canonical_correlation,
                      (const TableView& x, const TableView& y, const CanonicalOptions& options),
                      (x, y, options))
ORDINATE_WITH_OPTIONS(PcaResult, pca_from_covariance,
                      (const MatrixView& matrix, const CovarianceOptions& options),
                      (matrix, options))
ORDINATE_WITH_OPTIONS(AxisDescription, describe_axes,
                      (const MatrixView& coordinates, const DescribeOptions& options),
                      (coordinates, options))
ORDINATE_WITH_EXECUTION(Rotation, varimax, (const PcaModel& model, Span<const double> eigenvalues),
                        (model, eigenvalues))
ORDINATE_WITH_EXECUTION(std::vector<RuleCount>, compare_rules,
                        (const Scree& scree, double threshold), (scree, threshold))
