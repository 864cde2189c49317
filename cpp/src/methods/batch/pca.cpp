#include "methods/pca/pca.hpp"

#include "kernels/products.hpp"
#include "methods/axes/axes.hpp"
#include "methods/axes/options.hpp"
#include "methods/batch/items.hpp"
#include "methods/pca/singular_axes.hpp"
#include "tables/precision.hpp"
#include "tables/weights.hpp"

namespace ordinate::detail {
namespace {

// The PCA of a packet of tables.
class GroupPca {
 public:
  GroupPca(const batch::Stack& stack, const batch::PcaOptions& options, batch::PcaResult& result)
      : n_(stack.first.rows),
        p_(stack.first.cols),
        divisor_(static_cast<double>(n_ - options.ddof)),
        scales_(options.scale),
        precision_(stack.first.type, {}, p_),
        result_(result),
        columns_(3, p_),
        scores_(p_, n_),
        scores_by_item_(lanes, padded_stride(p_ * n_)),
        offsets_(p_),
        stored_(p_) {}

  void operator()(Group& group, Index first, Index count, bool* finished) {
    standardise(group.items);
    cross_products(group.eigen.matrix, group.items[0], p_, 1);
    group.eigen.solve();
    project(group);
    if (const Packet wanted = beyond_reach(group.eigen.values[0]); max_of(wanted) > 0) {
      cross_products(group.eigen.matrix, scores_[0], 1, n_);
      group.eigen.refine(wanted, share_of_zero * inertia_);
      project(group);
    }
    group.unpack();
    transpose(scores_by_item_, scores_.cells());
    for (Index lane = 0; lane < count; ++lane) {
      double* values = ordinary_[lane] > 0 ? group.sort(lane) : nullptr;
      finished[lane] = values != nullptr;
      if (values != nullptr) write(group, lane, values, first + lane);
    }
  }

 private:
  Packet* means() { return columns_[0]; }
  Packet* units() { return columns_[1]; }
  Packet* inertias() { return columns_[2]; }
  [[nodiscard]] Index axes() const { return result_.eigenvalues.rows(); }

  void standardise(LaneMatrix& x) {
    const auto n = static_cast<double>(n_);
    ordinary_ = broadcast(1);
    inertia_ = Packet{};
    for (Index j = 0; j < p_; ++j) {
      Packet lowest = x[0][j];
      Packet highest = lowest;
      Packet sum{};
      for (Index i = 0; i < n_; ++i) {
        lowest = minimum(lowest, x[i][j]);
        highest = maximum(highest, x[i][j]);
        sum += x[i][j];
      }
      Packet varies{};
      for (Index lane = 0; lane < lanes; ++lane) {
        varies[lane] = precision_.is_constant(j, lowest[lane], highest[lane]) ? 0 : 1;
      }
      // The mean of what the rounded mean leaves is taken out too.
      const Packet guess = sum / n;
      Packet left{};
      Packet squares{};
      for (Index i = 0; i < n_; ++i) {
        const Packet deviation = x[i][j] - guess;
        left += deviation;
        squares += deviation * deviation;
      }
      const Packet offset = left / n;
      const Packet deviation = square_root((squares - left * offset) / divisor_);
      ordinary_ *= (varies > 0 ? is_ordinary(deviation) : broadcast(1)) + 0.0 * sum;
      means()[j] = varies > 0 ? guess + offset : lowest + (highest - lowest) / 2.0;
      units()[j] = (scales_ ? varies : Packet{}) > 0 ? deviation : broadcast(1);
      const Packet factor = varies / units()[j];
      inertia_ += inertias()[j] = varies > 0 ? deviation * factor * (deviation * factor) : Packet{};
      for (Index i = 0; i < n_; ++i) x[i][j] = ((x[i][j] - guess) - offset) * factor;
    }
    ordinary_ = inertia_ > 0 ? ordinary_ : Packet{};
  }

  // The covariances of a table with these steps between its rows and its columns.
  void cross_products(LaneMatrix& products, const Packet* z, Index row_step, Index col_step) const {
    for (Index a = 0; a < p_; ++a) {
      for (Index b = a; b < p_; ++b) {
        const Packet sum = dot(z + a * col_step, z + b * col_step, n_, row_step);
        products[a][b] = products[b][a] = sum / divisor_;
      }
    }
  }

  static Packet dot(const Packet* a, const Packet* b, Index count, Index step) {
    Packet sums[4] = {};
    Index i = 0;
    for (; i + 4 <= count; i += 4) {
      ORDINATE_UNROLL
      for (Index k = 0; k < 4; ++k) sums[k] += a[(i + k) * step] * b[(i + k) * step];
    }
    for (; i < count; ++i) sums[0] += a[i * step] * b[i * step];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  void project(Group& group) {
    for (Index i = 0; i < n_; ++i) {
      for (Index k = 0; k < p_; ++k)
        scores_[k][i] = dot(group.items[i], group.eigen.vectors[k], p_, 1);
    }
  }

  // 1 in the lanes where squaring has cost one of the wanted axes its digits.
  [[nodiscard]] Packet beyond_reach(const Packet* values) const {
    Packet top{};
    Packet within{};
    for (Index k = 0; k < p_; ++k) top = maximum(top, values[k]);
    for (Index k = 0; k < p_; ++k) within += values[k] >= reach * top ? broadcast(1) : Packet{};
    const Packet is_valid = ordinary_ > 0 ? broadcast(1) : Packet{};
    return within < static_cast<double>(axes()) ? is_valid : Packet{};
  }

  [[nodiscard]] Index real_axes(Group& group, Index lane, const double* values) {
    if (values[axes() - 1] >= reach * values[0]) return axes();
    Index real = std::min(n_ - 1, p_);
    while (real > 1 && values[real - 1] <= share_of_zero * inertia_[lane]) --real;
    const double root = std::sqrt(static_cast<double>(n_) / divisor_);
    for (Index j = 0; j < p_; ++j) {
      const double spread = std::sqrt(inertias()[j][lane]);
      offsets_[j] = spread > 0 ? root * std::abs(means()[j][lane]) / units()[j][lane] : 0;
      stored_[j] = (offsets_[j] + spread) * precision_.epsilon_at(j);
    }
    while (real > 1 &&
           std::sqrt(values[real - 1]) <=
               storage_noise(array(group.vector_of(lane, real - 1), p_), offsets_, stored_)) {
      --real;
    }
    return std::min(real, axes());
  }

  void write(Group& group, Index lane, const double* values, Index item) {
    const Index real = real_axes(group, lane, values);
    for (Index k = 0; k < axes(); ++k) {
      double* vector = group.vector_of(lane, k);
      for (Index j = 0; j < p_ && k < real; ++j) {
        if (inertias()[j][lane] == 0) vector[j] = 0;
      }
      const double sign = orientation(vector, p_);
      result_.eigenvalues(k, item) = k < real ? values[k] : 0;
      write_scaled(&result_.loadings(k * p_, item), sign, vector, p_);
      write_scaled(&result_.coordinates(k * n_, item), k < real ? sign : 0,
                   &scores_by_item_(lane, group.place_of(k) * n_), n_);
    }
    for (Index j = 0; j < p_; ++j) {
      result_.mean(j, item) = means()[j][lane];
      result_.scale(j, item) = units()[j][lane];
    }
    result_.total_inertia(0, item) = inertia_[lane];
  }

  Packet ordinary_{};
  Packet inertia_{};
  Index n_;
  Index p_;
  double divisor_;
  bool scales_;
  Precision precision_;
  batch::PcaResult& result_;
  LaneMatrix columns_;
  LaneMatrix scores_;  // A row for each axis.
  RowMajor scores_by_item_;
  Array offsets_;
  Array stored_;
};

}  // namespace

batch::PcaResult pca(const batch::Stack& stack, const batch::PcaOptions& options,
                     Context& context) {
  const Index n = stack.first.rows;
  const Index p = stack.first.cols;
  const AxisLimits limits = AxisLimits::of_table(n, p);
  limits.check(options.n_components, default_tol);
  check_ddof(options.ddof);
  const Index axes = options.n_components.value_or(limits.most);
  check_stack(stack, (n + p + 1) * axes + 2 * p);
  batch::PcaResult result{.eigenvalues = Matrix(axes, stack.items),
                          .loadings = Matrix(p * axes, stack.items),
                          .coordinates = Matrix(n * axes, stack.items),
                          .mean = Matrix(p, stack.items),
                          .scale = Matrix(p, stack.items),
                          .total_inertia = Matrix(1, stack.items)};

  const auto in_lanes = [&](FunctionRef<void(GroupTask)> run) {
    GroupPca solve_group(stack, options, result);
    run([&](Group& group, Index first, Index count, bool* finished) {
      solve_group(group, first, count, finished);
    });
  };
  const auto solve_item = [&](Index item, const MatrixView& table, Context& own) {
    const PcaResult found = pca(table,
                                {.n_components = axes,
                                 .scale = options.scale,
                                 .ddof = options.ddof,
                                 .spectrum = Spectrum::top},
                                own);
    keep(result.eigenvalues, item, found.eigenvalues);
    keep(result.loadings, item, found.loadings.values());
    keep(result.coordinates, item, found.coordinates.values());
    keep(result.mean, item, found.mean);
    keep(result.scale, item, found.scale);
    result.total_inertia(0, item) = found.total_inertia;
  };
  for_each_item(stack, in_lanes, solve_item, context);
  return result;
}

}  // namespace ordinate::detail
