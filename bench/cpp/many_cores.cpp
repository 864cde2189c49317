// How each job gains from threads. With --real, its best time on 1, 2, 4 and so on of this
// machine's cores. Else what 64 would do, as far as a machine with fewer can show.
//
// For that each job is cut up as for 2 and for 64 threads and run on one, which gives its total
// work and the part of it that no other thread could share. It is then run on that many real
// threads, in a new process, for its peak memory. An argument picks the jobs whose names hold it.

#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <ordinate/ordinate.hpp>
#include <random>
#include <string>
#include <thread>

namespace {

namespace o = ordinate;
using o::Index;
using Job = std::function<void(const o::Execution&)>;

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

struct Timing {
  double total = 1e9;
  double serial = 0;
  double modelled = 0;  // With every loop shared evenly, and 3 us to start and end it.
};

Timing time_on_one_thread(const Job& job, int threads) {
  Timing best;
  for (int turn = 0; turn < 3; ++turn) {
    double shared = 0;
    double divided = 0;
    const auto alone = [&](int helpers, const std::function<void()>& work) {
      const double start = now();
      work();
      const double seconds = now() - start;
      shared += seconds;
      divided += seconds / (helpers + 1) + 3e-6;
    };
    const double start = now();
    job({.n_threads = threads, .executor = alone});
    const double total = now() - start;
    if (total < best.total) best = {total, total - shared, total - shared + divided};
  }
  return best;
}

void print_real_gains(const std::string& name, const Job& job) {
  double alone = 0;
  for (int threads = 1; threads <= o::default_threads(); threads *= 2) {
    double best = INFINITY;
    const double begun = now();
    for (int turn = 0; turn < 2 || (turn < 15 && now() < begun + 0.5); ++turn) {
      const double start = now();
      job({.n_threads = threads});
      best = std::min(best, now() - start);
    }
    if (threads == 1) {
      alone = best;
      std::printf("| %s | %.0f ms |", name.c_str(), 1000 * best);
    } else {
      std::printf(" %.1f× |", alone / best);
    }
  }
  std::puts("");
  std::fflush(stdout);
}

double megabytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != key) continue;
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1000;
}

double peak_memory(const Job& job, int threads) {
  int ends[2];
  double peak = NAN;
  if (pipe(ends) != 0) return peak;
  malloc_trim(0);
  if (fork() == 0) {
    const auto on_new_threads = [](int helpers, const std::function<void()>& work) {
      std::vector<std::jthread> others;
      for (int i = 0; i < helpers; ++i) others.emplace_back(work);
      work();
    };
    std::ofstream("/proc/self/clear_refs") << 5;
    const double before = megabytes("VmRSS:");
    job({.n_threads = threads, .executor = on_new_threads});
    peak = megabytes("VmHWM:") - before;
    _exit(write(ends[1], &peak, sizeof peak) < 0 ? 1 : 0);
  }
  close(ends[1]);
  if (read(ends[0], &peak, sizeof peak) < 0) peak = NAN;
  close(ends[0]);
  wait(nullptr);
  return peak;
}

// Fifteen factors of falling strength under noise.
o::Matrix measurements(Index n, Index p) {
  std::mt19937_64 random(static_cast<unsigned>(n));
  std::uniform_real_distribution<double> uniform(-1, 1);
  o::Matrix table(n, p);
  std::generate_n(table.data(), n * p, [&] { return uniform(random); });
  std::vector<double> scores(n);
  for (int factor = 0; factor < 15; ++factor) {
    std::ranges::generate(scores, [&] { return uniform(random) * std::pow(0.85, factor); });
    for (Index j = 0; j < p; ++j) {
      const double loading = 2 * uniform(random);
      for (Index i = 0; i < n; ++i) table(i, j) += loading * scores[i];
    }
  }
  return table;
}

struct Distances {
  std::vector<double> pairs;

  explicit Distances(Index n) : pairs(o::count_pairs(n)) {
    o::pairwise_distances(measurements(n, 40), o::Metric::cityblock, pairs, {.execution = {1}});
  }
  operator o::DistanceView() const { return o::DistanceView::condensed(pairs); }
};

struct Sparse {
  std::vector<double> values;
  std::vector<int> indices;
  std::vector<int> starts{0};
  Index cols;

  Sparse(Index n, Index p, double density) : cols(p) {
    std::mt19937_64 random(static_cast<unsigned>(n));
    std::geometric_distribution<int> gap(density);
    for (Index i = 0; i < n; ++i) {
      for (int j = gap(random); j < p; j += 1 + gap(random)) {
        indices.push_back(j);
        values.push_back(static_cast<double>(1 + random() % 9));
      }
      starts.push_back(static_cast<int>(values.size()));
    }
  }
  [[nodiscard]] o::SparseView view() const {
    return o::SparseView::csr(values.data(), indices.data(), starts.data(), std::ssize(starts) - 1,
                              cols);
  }
};

Job pcoa(Index n, o::PcoaOptions options) {
  return [=, d = Distances(n)](const o::Execution& execution) mutable {
    options.execution = execution;
    o::pcoa(d, options);
  };
}

Job mds(Index n, o::Scaling kind) {
  return [=, d = Distances(n)](const o::Execution& execution) {
    o::mds(d, {.kind = kind, .max_iter = 50, .execution = execution});
  };
}

Job pca(Index n, Index p, Index k, o::ElementType dtype = o::ElementType::float64) {
  return [=, x = measurements(n, p)](const o::Execution& execution) {
    o::pca(x, {.n_components = k, .execution = execution, .dtype = dtype});
  };
}

Job sparse_pca(Index n, Index p, double density, Index k) {
  return [=, x = Sparse(n, p, density)](const o::Execution& execution) {
    o::pca(x.view(), {.n_components = k, .scale = false, .execution = execution});
  };
}

Job distances(Index n, Index p, o::Metric metric) {
  return [=, x = measurements(n, p)](const o::Execution& execution) {
    o::Matrix out(o::count_pairs(n), 1);
    o::pairwise_distances(x, metric, std::span(out.data(), out.rows()), {.execution = execution});
  };
}

Job sparse_distances(Index n, Index p) {
  return [=, x = Sparse(n, p, 0.03)](const o::Execution& execution) {
    o::Matrix out(o::count_pairs(n), 1);
    o::pairwise_distances(x.view(), o::Metric::braycurtis, std::span(out.data(), out.rows()),
                          {.execution = execution});
  };
}

Job stack(Index items) {
  return [=, x = measurements(90, items)](const o::Execution& execution) {
    o::batch::pca(o::batch::Stack::row_major(x.data(), items, 30, 3), {.execution = execution});
  };
}

Job permanova(Index n) {
  std::vector<Index> groups(n);
  for (Index i = 0; i < n; ++i) groups[i] = i % 5;
  return [=, d = Distances(n)](const o::Execution& execution) {
    o::permanova(d, {.predictors = {{.groups = groups}}}, o::By::terms, {.execution = execution});
  };
}

Job mantel(Index n) {
  return [d = Distances(n)](const o::Execution& execution) {
    o::mantel(d, d, {.execution = execution});
  };
}

// With no number of axes, it cross-validates ten.
Job pls(Index n, Index p, std::optional<Index> k) {
  return [=, x = measurements(n, p), y = measurements(n, 3)](const o::Execution& execution) {
    o::RegressionOptions options{.n_components = k, .execution = execution};
    if (!k) options.folds.max_components = 10;
    o::pls(x, y, options);
  };
}

Job canonical_correlation(Index n, Index p, Index m) {
  return [x = measurements(n, p), y = measurements(n, m)](const o::Execution& execution) {
    o::canonical_correlation(x, y, {.execution = execution});
  };
}

Job iterative_pca(Index n, Index p) {
  o::Matrix gappy = measurements(n, p);
  std::mt19937_64 random(static_cast<unsigned>(p));
  for (Index k = 0; k < n * p / 10; ++k) gappy.data()[random() % (n * p)] = NAN;
  return [x = std::move(gappy)](const o::Execution& execution) {
    o::pca(x, {.n_components = 5, .missing = o::Missing::iterative, .execution = execution});
  };
}

}  // namespace

int main(int argc, char** argv) {
  using enum o::Metric;
  const std::vector<std::pair<std::string, std::function<Job()>>> jobs{
      {"PCoA, 10 axes, n = 10,000", [] { return pcoa(10'000, {.n_components = 10}); }},
      {"PCoA, 10 axes, n = 3,000", [] { return pcoa(3000, {.n_components = 10}); }},
      {"PCoA, Cailliez, n = 4,000",
       [] { return pcoa(4000, {.n_components = 10, .correction = o::Correction::cailliez}); }},
      {"PCoA, every axis, n = 1,000", [] { return pcoa(1000, {}); }},
      {"PCoA, every axis, n = 3,000", [] { return pcoa(3000, {}); }},
      {"PCoA, 10 axes and the spectrum, n = 3,000",
       [] { return pcoa(3000, {.n_components = 10, .spectrum = o::Spectrum::all}); }},
      {"PCA, 10 axes, 1,000,000 x 50", [] { return pca(1'000'000, 50, 10); }},
      {"PCA, 10 axes, 500 x 50,000", [] { return pca(500, 50'000, 10); }},
      {"PCA, 2 axes, 7,000 x 3,000", [] { return pca(7000, 3000, 2); }},
      {"PCA, 50 axes, 20,000 x 1,300", [] { return pca(20'000, 1300, 50); }},
      {"PCA, float32, 64 axes, 200,000 x 384",
       [] { return pca(200'000, 384, 64, o::ElementType::float32); }},
      {"sparse PCA, 10 axes, 5,000 x 300,000", [] { return sparse_pca(5000, 300'000, 0.001, 10); }},
      {"sparse PCA, 10 axes, 50,000 x 20,000",
       [] { return sparse_pca(50'000, 20'000, 0.005, 10); }},
      {"sparse PCA, 2 axes, 1,000,000 x 500", [] { return sparse_pca(1'000'000, 500, 0.001, 2); }},
      {"Euclidean distances, 3,000 x 300", [] { return distances(3000, 300, euclidean); }},
      {"Euclidean distances, 300 x 50,000", [] { return distances(300, 50'000, euclidean); }},
      {"Gower's distances, 3,000 x 300", [] { return distances(3000, 300, gower); }},
      {"sparse Bray-Curtis, 4,000 x 9,000", [] { return sparse_distances(4000, 9000); }},
      {"MDS, n = 1,000", [] { return mds(1000, o::Scaling::metric); }},
      {"ordinal MDS, n = 1,000", [] { return mds(1000, o::Scaling::ordinal); }},
      {"a stack of 200,000 PCAs of 30 x 3", [] { return stack(200'000); }},
      {"PERMANOVA, 5 groups, n = 6,000", [] { return permanova(6000); }},
      {"Mantel, n = 2,000", [] { return mantel(2000); }},
      {"PLS, 10 axes, 100,000 x 100", [] { return pls(100'000, 100, 10); }},
      {"PLS, 10 axes, 10,000 x 1,000", [] { return pls(10'000, 1000, 10); }},
      {"PLS, 10 axes, 500 x 20,000", [] { return pls(500, 20'000, 10); }},
      {"PLS, 10 folds, 100,000 x 100", [] { return pls(100'000, 100, {}); }},
      {"PLS, 10 folds, 10,000 x 1,000", [] { return pls(10'000, 1000, {}); }},
      {"canonical correlation, 100,000 x (50 + 30)",
       [] { return canonical_correlation(100'000, 50, 30); }},
      {"iterative PCA, 5 axes, 20,000 x 100", [] { return iterative_pca(20'000, 100); }},
  };
  const bool is_real = argc > 1 && std::string(argv[1]) == "--real";
  const std::string wanted = argc > 1 + is_real ? argv[argc - 1] : "";
  if (!is_real) {
    std::puts("| Job | Work | At 64 | Serial | Modelled gain | Memory | At 64 |");
    std::puts("| --- | --- | --- | --- | --- | --- | --- |");
  }
  for (const auto& [name, make] : jobs) {
    if (name.find(wanted) == std::string::npos) continue;
    const Job job = make();
    if (is_real) {
      print_real_gains(name, job);
      continue;
    }
    const double few_megabytes = peak_memory(job, 2);
    const double many_megabytes = peak_memory(job, 64);
    const Timing few = time_on_one_thread(job, 2);
    const Timing many = time_on_one_thread(job, 64);
    std::printf("| %s | %.0f ms | %.2f× | %.1f%% | %.0f× | %.0f MB | %.0f MB |\n", name.c_str(),
                1000 * few.total, many.total / few.total, 100 * many.serial / many.total,
                few.total / many.modelled, few_megabytes, many_megabytes);
    std::fflush(stdout);
  }
}
