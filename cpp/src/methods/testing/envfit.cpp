#include <atomic>

#include "kernels/products.hpp"
#include "methods/testing/design.hpp"
#include "methods/testing/shuffles.hpp"
#include "ordinate/permutation_tests.hpp"
#include "solver/dense/dense_eigen.hpp"
#include "system/message.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {
namespace {

// Centred on their weighted mean, and no larger than 1. Those that differ only by rounding become
// 0.
void centre(Array& values, const Array& weights) {
  values /= power_of_two_above(values.abs().maxCoeff());
  values -= (weights * values).sum();
  values -= (weights * values).sum();
  if ((weights * values.square()).sum() <= std::pow(8 * epsilon, 2)) values.setZero();
}

class Fitter {
 public:
  Fitter(const MatrixView& coordinates, const std::vector<Predictor>& predictors,
         std::span<const double> weights, Context& context)
      : n_(coordinates.rows),
        k_(coordinates.cols),
        predictors_(predictors),
        is_weighted_(!weights.empty()),
        weights_(is_weighted_ ? Array(array(weights) / mean_of(weights)) : Array::Ones(n_)),
        axes_(k_, n_) {
    weights_ /= static_cast<double>(n_);
    RowReader(coordinates.transposed()).read(axes_, 0, 0);
    if (!all_finite(axes_.array())) refuse("the coordinates must be finite");
    axes_ /= power_of_two_above(axes_.cwiseAbs().maxCoeff());
    for (Index k = 0; k < k_; ++k)
      axes_.row(k).array() -= (weights_ * array(&axes_(k, 0), n_)).sum();
    whiten(context);
    for (Index j = 0; j < std::ssize(predictors); ++j) {
      if (!predictors[j].values.empty()) quantities_.push_back(j);
    }
    const Index p = std::ssize(quantities_);
    values_ = RowMajor::Zero(n_, padded(is_weighted_ ? 2 * p : p));
    for (Index j = 0; j < p; ++j) {
      Array values = array(predictors[quantities_[j]].values);
      centre(values, weights_);
      if (const double variance = (weights_ * values.square()).sum(); variance > 0)
        values /= std::sqrt(variance);
      values_.col(j) = values;
      if (is_weighted_) values_.col(p + j) = values.square();
    }
  }

  // With the predictors in this order. It also fills `arrows`, unless that is null.
  Array r2(const Shuffles::Order& order, Matrix* arrows = nullptr) const {
    Array found = Array::Zero(std::ssize(predictors_));
    const Index p = std::ssize(quantities_);
    RowMajor permuted(n_, k_ + 1);
    RowMajor products(k_ + 1, values_.cols());
    if (p > 0) {
      for (Index i = 0; i < n_; ++i)
        std::copy_n(&projectors_(i, 0), k_ + 1, &permuted(order[i], 0));
      multiply(products, Update::assign, Input(permuted).transposed(), values_);
    }
    for (Index j = 0; j < p; ++j) {
      const double variance =
          is_weighted_ ? products(k_, p + j) - products(k_, j) * products(k_, j) : 1;
      if (variance > epsilon)
        found[quantities_[j]] = std::min(1.0, products.col(j).head(k_).squaredNorm() / variance);
      if (arrows == nullptr) continue;
      const Eigen::VectorXd slopes =
          whitening_.transpose().lazyProduct(products.col(j).head(k_)).stableNormalized();
      for (Index k = 0; k < k_; ++k) (*arrows)(quantities_[j], k) = slopes[k];
    }
    for (Index j = 0; j < found.size(); ++j) {
      if (predictors_[j].values.empty()) found[j] = between_groups(predictors_[j].groups, order);
    }
    return found;
  }

 private:
  // Finds the combinations of the axes that are uncorrelated, and have a variance of 1.
  void whiten(Context& context) {
    const RowMajor weighted = axes_.array().rowwise() * weights_.transpose();
    RowMajor scatter = weighted.lazyProduct(axes_.transpose());
    total_ = scatter.trace();
    if (total_ == 0) refuse("these axes have no variance");
    const Array units =
        (scatter.diagonal().array() > 0).select(1 / scatter.diagonal().array().sqrt(), 0.0);
    scatter = units.matrix().asDiagonal() * scatter * units.matrix().asDiagonal();
    const auto [variances, directions] = small_eigen(scatter, context);
    const Array stretch = (variances > 1e-14).select(1 / variances.sqrt(), 0.0);
    whitening_ = stretch.matrix().asDiagonal() * directions * units.matrix().asDiagonal();
    projectors_ = RowMajor(n_, k_ + 1);
    projectors_.leftCols(k_) = weighted.transpose().lazyProduct(whitening_.transpose());
    projectors_.col(k_) = weights_;
  }

  [[nodiscard]] double between_groups(std::span<const Index> groups,
                                      const Shuffles::Order& order) const {
    RowMajor sums = RowMajor::Zero(count_groups(groups, n_), k_ + 1);
    for (Index i = 0; i < n_; ++i) {
      double* own = &sums(groups[order[i]], 0);
      for (Index k = 0; k < k_; ++k) own[k] += weights_[i] * axes_(k, i);
      own[k_] += weights_[i];
    }
    const Array masses = sums.col(k_);
    return (masses > 0)
               .select(sums.leftCols(k_).rowwise().squaredNorm().array() / masses, 0.0)
               .sum() /
           total_;
  }

  Index n_;
  Index k_;
  const std::vector<Predictor>& predictors_;
  bool is_weighted_;
  Array weights_;  // They sum to 1.
  RowMajor axes_;
  double total_ = 0;
  RowMajor whitening_;
  RowMajor
      projectors_;  // For each object, its weight times its whitened coordinates, and its weight.
  std::vector<Index> quantities_;
  RowMajor values_;  // Those, standardised. With weights, their squares follow.
};

}  // namespace

Envfit envfit(const MatrixView& coordinates, const std::vector<Predictor>& predictors,
              const EnvfitOptions& options, Context& context) {
  const Index n = coordinates.rows;
  const Index p = std::ssize(predictors);
  if (n < 3 || coordinates.cols < 1 || p < 1)
    refuse("at least 3 objects, an axis and a variable are needed");
  check_weights(options.weights, "weights", n);
  for (Index j = 0; j < p; ++j) check_predictor(predictors[j], j, n);
  const Shuffles shuffles(options.permutations, n, context);
  const Fitter fitter(coordinates, predictors, options.weights, context);

  Envfit result{.r2 = {},
                .p_value = {},
                .arrows = Matrix(p, coordinates.cols),
                .n_permutations = shuffles.count()};
  std::fill_n(result.arrows.data(), p * coordinates.cols, 0.0);
  Shuffles::Order unmoved;
  shuffles.fill(Shuffles::identity, unmoved);
  const Array observed = fitter.r2(unmoved, &result.arrows);
  std::vector<std::atomic<Index>> reached(p);
  shuffles.for_each(static_cast<double>(n * (p + 8) * (coordinates.cols + 1)), context,
                    [&](const Shuffles::Order& order) {
                      const Array found = fitter.r2(order);
                      for (Index j = 0; j < p; ++j) {
                        if (found[j] >= observed[j] - tie) ++reached[j];
                      }
                    });
  result.r2 = to_vector(observed);
  for (const Index count : reached) result.p_value.push_back(shuffles.p_value(count));
  return result;
}

}  // namespace ordinate::detail
