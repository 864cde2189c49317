// The members of the public types that are not inline.

#include <algorithm>
#include <cmath>
#include <new>

#include "ordinate/ordinate.hpp"
#include "system/message.hpp"
#include "system/paging.hpp"

namespace ordinate {

using detail::refuse;

// The order of Eigen's sums follows the address, so only a fixed alignment makes them repeatable.
constexpr std::align_val_t alignment{64};

namespace {

const char* advice(Remedy remedy) {
  switch (remedy) {
    case Remedy::fill_missing:
      return ": Missing::iterative predicts it, and Missing::mean fills in its column's mean";
    case Remedy::fill_blanks: return ": only Metric::gower and Metric::nan_euclidean accept that";
    case Remedy::mend_design: return ": mend the design, or leave out the object";
    case Remedy::percentages: return "; if these are percentages, use Similarity::percent";
    case Remedy::convert_input:
      return "; if these are similarities, set `similarity`, and if this is a table, call "
             "pairwise_distances";
    case Remedy::fewer_axes:
      return ": ask for a few axes with n_components, and not for the whole spectrum";
    default: break;
  }
  return "";
}

std::string describe_rows(const std::vector<Index>& rows, const std::string& problem) {
  constexpr std::size_t most = 10;
  std::string text = detail::message("row ", rows.at(0), " ", problem);
  if (rows.size() == 1) return text;
  text += detail::message("; there are ", rows.size(), " such rows: ", rows[0]);
  for (std::size_t i = 1; i < std::min(most, rows.size()); ++i)
    text += detail::message(", ", rows[i]);
  return rows.size() > most ? detail::message(text, " and ", rows.size() - most, " more") : text;
}

}  // namespace

OptionError::OptionError(const char* option, const std::string& problem)
    : std::invalid_argument(detail::message(option, " ", problem)),
      Explained(problem, Remedy::none),
      option_(option) {}

MemoryError::MemoryError(const std::string& problem, Remedy remedy)
    : Explained(problem, remedy), message_(problem + advice(remedy)) {}

CellError::CellError(Index row, Index column, const std::string& problem, Remedy remedy)
    : std::invalid_argument(column == whole_row ? describe_rows({row}, problem)
                                                : detail::message("cell (", row, ", ", column, ") ",
                                                                  problem, advice(remedy))),
      Explained(problem, remedy),
      rows_(std::make_shared<const std::vector<Index>>(1, row)),
      column_(column) {}

CellError::CellError(std::vector<Index> rows, const std::string& problem)
    : std::invalid_argument(describe_rows(rows, problem)),
      Explained(problem, Remedy::drop_empty),
      rows_(std::make_shared<const std::vector<Index>>(std::move(rows))),
      column_(whole_row) {}

DisconnectedError::DisconnectedError(std::vector<Index> groups)
    : std::invalid_argument(detail::message("the observed pairs fall into ",
                                            std::ranges::max(groups) + 1, " disconnected groups")),
      groups_(std::make_shared<const std::vector<Index>>(std::move(groups))) {}

template <std::floating_point T>
MatrixOf<T>::MatrixOf(Index rows, Index cols) : rows_(rows), cols_(cols) {
  std::size_t bytes = 0;
  if (rows < 0 || cols < 0 || __builtin_mul_overflow(rows, cols, &bytes) ||
      __builtin_mul_overflow(bytes, sizeof(T), &bytes)) {
    refuse("a matrix cannot be ", rows, " x ", cols);
  }
  data_ = static_cast<T*>(::operator new(bytes, alignment));
  detail::prefer_huge_pages(data_, bytes);
}

template <std::floating_point T>
MatrixOf<T>::MatrixOf(const MatrixOf& other) : MatrixOf(other.rows_, other.cols_) {
  std::copy_n(other.data_, rows_ * cols_, data_);
}

template <std::floating_point T>
MatrixOf<T>::~MatrixOf() {
  ::operator delete(data_, alignment);
}

template class MatrixOf<double>;
template class MatrixOf<float>;

namespace {

std::span<const double> whole(const std::optional<std::vector<double>>& spectrum) {
  if (!spectrum) refuse("the rules need the whole spectrum: fit with Spectrum::all");
  return *spectrum;
}

}  // namespace

Scree::Scree(const PcaResult& result)
    : Scree(whole(result.spectrum), result.column_inertias,
            result.rows + (result.is_centered ? 0 : 1)) {}

Scree::Scree(const PcoaResult& result)
    : Scree(whole(result.spectrum), {}, result.coordinates.rows(), result.added_inertia) {}

DistanceView DistanceView::square(const MatrixView& matrix) {
  if (matrix.rows != matrix.cols || matrix.rows < 0) {
    refuse("the matrix must be square, got ", matrix.rows, " x ", matrix.cols);
  }
  return {matrix, matrix.rows, false};
}

DistanceView DistanceView::condensed(const MatrixView& pairs) {
  const MatrixView row = pairs.rows == 1 ? pairs : pairs.transposed();
  if (row.rows != 1 || row.cols < 0) {
    refuse("condensed distances must be a vector, got ", pairs.rows, " x ", pairs.cols);
  }
  const auto n = static_cast<Index>((1 + std::sqrt(1 + 8 * static_cast<double>(row.cols))) / 2);
  if (count_pairs(n) != row.cols) {
    refuse("condensed distances have n(n-1)/2 entries, such as ", count_pairs(n), " for ", n,
           " objects or ", count_pairs(n + 1), " for ", n + 1, ", got ", row.cols);
  }
  return {row, n, true};
}

}  // namespace ordinate
