#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ordinate/design.hpp"
#include "ordinate/remote.hpp"

// A p-value is (1 + the permutations that reach the statistic) / (1 + all of them), and NaN if
// there are none. No result depends on the number of threads.
namespace ordinate {

struct TestOptions {
  Permutations permutations{};
  Similarity similarity = Similarity::none;
  Execution execution{};
};

/// What is tested.
enum class By : std::uint8_t {
  terms,   ///< Each term, after those before it.
  margin,  ///< Each term that no other contains, after all the others.
  model,   ///< All of them together.
};

/// An analysis of variance. The vectors have an entry for each test.
struct Anova {
  std::vector<std::string> terms;
  std::vector<Index> df;
  std::vector<double> sum_of_squares;
  std::vector<double> r2;
  std::vector<double> f;
  std::vector<double> p_value;
  Index residual_df = 0;
  double residual_sum_of_squares = 0;
  Index total_df = 0;
  double total_sum_of_squares = 0;
  Index n_permutations = 0;
};

/// Anderson's (2001) test, for any linear model (McArdle and Anderson 2001). With conditions, what
/// they leave is permuted.
ORDINATE_API Anova permanova(const DistanceView& distances, const Design& design, By by,
                             const TestOptions& options = {});
ORDINATE_API Anova permanova(const Remote& distances, const Design& design, By by,
                             const TestOptions& options = {});

/// An entry for each pair of groups. Two lone objects have no test, and NaN.
struct PairwisePermanova {
  std::vector<Index> first;
  std::vector<Index> second;
  std::vector<Index> n_objects;
  std::vector<double> sum_of_squares;
  std::vector<double> r2;
  std::vector<double> f;
  std::vector<double> p_value;
  std::vector<double> p_adjusted;  ///< By Holm's (1979) method.
  Index n_permutations = 0;
};

/// Given permutations are of all the objects. For a pair, each is followed past those of other
/// groups.
ORDINATE_API PairwisePermanova pairwise_permanova(const DistanceView& distances,
                                                  const Predictor& groups,
                                                  const TestOptions& options = {});

enum class Center : std::uint8_t {
  median,  ///< The spatial median. It needs every axis of the PCoA.
  centroid,
};

struct Permdisp {
  Anova anova;                          ///< Of the distances, by group.
  std::vector<double> distances;        ///< From each object to its group's centre.
  std::vector<double> group_distances;  ///< Their mean in each group, or NaN if it is empty.
  /// How many squared distances were negative, and count as 0. Euclidean input has none.
  Index negative_squares = 0;
};

/// Anderson's (2006) test of whether groups differ in their spread.
ORDINATE_API Permdisp permdisp(const DistanceView& distances, const Predictor& groups,
                               Center center, const TestOptions& options = {});

enum class Correlation : std::uint8_t { pearson, spearman };

struct MantelOptions {
  Correlation method = Correlation::pearson;
  Permutations permutations{};  ///< Of the objects of `a`.
  Similarity similarity_of_a = Similarity::none;
  Similarity similarity_of_b = Similarity::none;
  Span<const Index> order{};  ///< Where each object of `a` is in `b`. Default: in the same place.
  Execution execution{};
};

struct Mantel {
  double statistic = 0;
  double p_value = 0;  ///< Of a correlation this high: the test is one-sided.
  Index n_permutations = 0;
};

/// Mantel's (1967) test. In a CellError, the objects of `b` are numbered on from those of `a`.
ORDINATE_API Mantel mantel(const DistanceView& a, const DistanceView& b,
                           const MantelOptions& options = {});

struct EnvfitOptions {
  Permutations permutations{};  ///< As in vegan, the predictors' row at place i goes with object i.
  Span<const double> weights{};
  Execution execution{};
};

/// An entry for each predictor.
struct Envfit {
  std::vector<double> r2;
  std::vector<double> p_value;
  /// The unit vector along which a quantity rises fastest. It is 0 for groups, and for a constant.
  Matrix arrows;
  Index n_permutations = 0;
};

/// How much of each quantity these axes explain, and how much of the axes each set of groups does.
ORDINATE_API Envfit envfit(const MatrixView& coordinates, const std::vector<Predictor>& predictors,
                           const EnvfitOptions& options = {});

}  // namespace ordinate
