#pragma once

#include <Eigen/SparseCore>
#include <functional>
#include <map>
#include <ordinate/ordinate.hpp>
#include <string>
#include <vector>

#include "support/examples.hpp"

/// A call of each method and solver, on n objects. Each returns a number from its result.
struct Jobs {
  using Job = std::function<double(const ordinate::Execution&)>;

  explicit Jobs(Eigen::Index n)
      : table(Eigen::MatrixXd::Random(n, 6).cwiseAbs()),
        d(manhattan(table)),
        sparse(Eigen::MatrixXd(Eigen::MatrixXd::Random(n, n / 2).array().abs().pow(8) +
                               Eigen::MatrixXd::Identity(n, n / 2).array())
                   .sparseView(0.5, 1)) {
    using namespace ordinate;
    const DistanceView view = DistanceView::square(d);
    const auto add_pcoa = [&](const std::string& name, const PcoaOptions& given) {
      all[name] = [=](const Execution& execution) {
        PcoaOptions options = given;
        options.execution = execution;
        return pcoa(view, options).coordinates(1, 1);
      };
    };
    add_pcoa("every axis", {});
    add_pcoa("two stages", {.n_components = 2, .spectrum = Spectrum::all});
    add_pcoa("Cailliez", {.n_components = 2,
                          .correction = Correction::cailliez,
                          .spectrum = Spectrum::top,
                          .solver = Solver::krylov});
    const auto add_pca = [&](const std::string& name, const TableView& data, Solver solver) {
      all[name] = [=, this](const Execution& execution) {
        const PcaResult fit = pca(data, {.n_components = 2,
                                         .spectrum = Spectrum::top,
                                         .solver = solver,
                                         .execution = execution});
        return inverse_transform(fit, fit.coordinates, execution)(1, 1) +
               project_variables(fit.coordinates, table, {.execution = execution}).cos2(1, 1);
      };
    };
    add_pca("tall PCA", table, Solver::dense);
    add_pca("wide PCA", d, Solver::krylov);
    add_pca("sparse PCA", sparse, Solver::krylov);
    all["float32 PCA"] = [this](const Execution& execution) {
      return pca(d.leftCols(60),
                 {.n_components = 9, .execution = execution, .dtype = ElementType::float32})
          .float_coordinates(1, 1);
    };
    all["summary"] = [this](const Execution& execution) {
      RowSummary summary;
      add_rows(summary, d.topLeftCorner(70, 60), {}, execution);
      compress(summary, execution);
      add_rows(summary, d.bottomLeftCorner(d.rows() - 70, 60), {}, execution);
      return pca(summary, {.n_components = 2, .execution = execution}).eigenvalues[1];
    };
    all["stacks"] = [=, this](const Execution& execution) {
      const auto stack = batch::Stack::row_major(d.data(), n * n / 30, 10, 3);
      return batch::pca(stack, {.execution = execution}).loadings(1, 1);
    };
    all["Horn"] = [this](const Execution& execution) {
      return parallel_analysis(pca(table, {.execution = execution}),
                               {.n_simulations = 3, .execution = execution})
          .thresholds[0];
    };
    all["ordinal MDS"] = [=](const Execution& execution) {
      return mds(view, {.kind = Scaling::ordinal, .max_iter = 3, .execution = execution}).stress;
    };
    all["distances"] = [=, this](const Execution& execution) {
      std::vector<double> dense(n * (n - 1) / 2);
      std::vector<double> scattered(dense.size());
      pairwise_distances(table, Metric::gower, std::span(dense), {.execution = execution});
      pairwise_distances(sparse, Metric::cityblock, std::span(scattered), {.execution = execution});
      return dense.back() + scattered.back();
    };
    for (Eigen::Index i = 0; i < n; ++i) groups.push_back(i % 3);
    all["permutation tests"] = [=, this](const Execution& execution) {
      const Predictor factor{.groups = groups};
      const Design design{.predictors = {factor, {.values = {table.data(), groups.size()}}}};
      const Permutations few{.count = 20};
      const TestOptions options{.permutations = few, .execution = execution};
      return permanova(view, design, By::margin, options).f[0] +
             permdisp(view, factor, Center::median, options).anova.f[0] +
             mantel(view, view, {.permutations = few, .execution = execution}).statistic +
             dbrda(view, design, {.n_components = 4, .execution = execution}).eigenvalues[3];
    };
    all["two tables"] = [this](const Execution& execution) {
      const RegressionOptions tried{.folds = {.count = 2, .max_components = 2},
                                    .execution = execution};
      return pls(d.leftCols(20), table, tried).vip[0] + pls(d, table, tried).vip[0] +
             reduced_rank_regression(d.leftCols(9), table, tried).vip[0] +
             canonical_correlation(d.leftCols(9), table, {.execution = execution}).correlations[1];
    };
    all["gaps and rotation"] = [this](const Execution& execution) {
      Eigen::MatrixXd gappy = d.leftCols(8);
      gappy(1, 1) = std::nan("");
      const PcaOptions options{.missing = Missing::iterative, .tol = 0.1, .execution = execution};
      return rotated(pca(gappy, options), execution).coordinates(1, 1);
    };
    all["centring"] = [=](const Execution& execution) {
      std::vector<double> centred(n * n);
      double_center(view, centred, execution);
      return symmetric_eigen(MatrixView::row_major(centred.data(), n, n),
                             {.n_components = 1, .execution = execution})
          .eigenvalues[0];
    };
  }
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;
  ~Jobs() = default;

  Eigen::MatrixXd table;
  Eigen::MatrixXd d;
  Eigen::SparseMatrix<double> sparse;
  std::vector<ordinate::Index> groups;
  std::map<std::string, Job> all;
};
