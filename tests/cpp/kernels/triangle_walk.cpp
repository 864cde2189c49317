#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <cstdio>
#include <map>

#include "kernels/triangle.hpp"
#include "support/internals.hpp"
#include "support/triangles.hpp"

namespace ordinate::detail {
namespace {

struct Visit {
  Rectangle tile;
  Rectangle next;
};

std::vector<Visit> walk(const Triangle& triangle, const Shares& shares, Index part) {
  Threads one;
  Stage stage(one.context, "reading");
  std::vector<Visit> visits;
  triangle.for_each_tile(
      shares, part, stage,
      [&](const Rectangle& tile, const Rectangle& next) {
        visits.push_back({.tile = tile, .next = next});
      },
      Mirrors::read);
  return visits;
}

bool same(const Rectangle& a, const Rectangle& b) {
  return a.row == b.row && a.col == b.col && a.rows == b.rows && a.cols == b.cols;
}

TEST_CASE("a walk has several shares for each thread, and announces each tile ahead") {
  for_each_triangle(filled(1300, 1300, 0), [](const Triangle& triangle) {
    const Shares shares = shares_for(triangle, 3);
    for (Index part = 0; part < std::ssize(shares); ++part) {
      const std::vector<Visit> visits = walk(triangle, shares, part);
      Index cells = 0;
      for (std::size_t i = 0; i < visits.size(); ++i) {
        const std::size_t later = std::min(i + Triangle::tiles_ahead, visits.size() - 1);
        CHECK(same(visits[i].next, visits[later].tile));
        cells += visits[i].tile.rows * visits[i].tile.cols;
      }
      CHECK(cells < count_pairs(1300) / 9);
    }
  });
}

#ifdef __linux__
// The rows overlap, so a small file passes for a large matrix.
class MappedMatrix {
 public:
  explicit MappedMatrix(Index size) : size_(size), bytes_(2 * size * Index{sizeof(double)}) {
    std::FILE* file = std::tmpfile();
    if (file == nullptr) return;
    if (ftruncate(fileno(file), bytes_) == 0)
      data_ = mmap(nullptr, bytes_, PROT_READ, MAP_SHARED, fileno(file), 0);
    std::fclose(file);
  }
  MappedMatrix(const MappedMatrix&) = delete;
  MappedMatrix& operator=(const MappedMatrix&) = delete;
  ~MappedMatrix() {
    if (data_ != MAP_FAILED) munmap(data_, bytes_);
  }

  [[nodiscard]] Triangle triangle() const {
    REQUIRE(data_ != MAP_FAILED);
    return Triangle(DistanceView::square({static_cast<const double*>(data_), size_, size_, 1, 1}));
  }

 private:
  Index size_;
  Index bytes_;
  void* data_ = MAP_FAILED;
};

// The last share must pass along each of its rows, from the diagonal to the end, with no gaps.
void check_last_share(const Triangle& triangle, Index parts, Index least_rows) {
  std::map<Index, Index> reached;
  Index faults = 0;
  const Shares shares = shares_for(triangle, parts);
  for (const auto& [tile, next] : walk(triangle, shares, std::ssize(shares) - 1)) {
    for (Index row = tile.row; row < tile.row + tile.rows; ++row) {
      Index& col = reached.try_emplace(row, row + 1).first->second;
      if (std::max(tile.col, row + 1) != col) ++faults;
      col = tile.col + tile.cols;
    }
  }
  CHECK(faults == 0);
  REQUIRE(std::ssize(reached) >= least_rows);
  CHECK(reached.begin()->first == triangle.size() - std::ssize(reached));
  CHECK(
      std::ranges::all_of(reached, [&](const auto& row) { return row.second == triangle.size(); }));
}

TEST_CASE("a walk covers a file that fits in memory") {
  const MappedMatrix file(4099);
  CHECK(file.triangle().streamed_bytes() == 0);
  check_last_share(file.triangle(), 4, 2049);
}

TEST_CASE("a walk covers a file that does not fit, in squares") {
  const MappedMatrix file(1'000'003);
  CHECK(file.triangle().streamed_bytes() > 0);
  check_last_share(file.triangle(), 15'000, 2500);
}
#endif

}  // namespace
}  // namespace ordinate::detail
