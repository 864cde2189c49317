#pragma once

#include <stdexcept>
#include <variant>

#include "ordinate/views.hpp"

namespace ordinate {

template <class T>
concept SparseIndex = std::signed_integral<T> && (sizeof(T) == 4 || sizeof(T) == 8);

/// A compressed sparse matrix in the caller's memory. Line i, a row or a column, has the entries
/// starts[i] to starts[i + 1] - 1, whose indices rise strictly.
struct SparseView {
  const void* values = nullptr;
  const void* indices = nullptr;
  const void* starts = nullptr;
  ElementType type = ElementType::float64;
  bool has_64_bit_indices = false;
  bool by_rows = true;
  Index rows = 0;
  Index cols = 0;

  template <Element T, SparseIndex I>
  static SparseView csr(const T* values, const I* indices, const I* starts, Index rows,
                        Index cols) {
    return {values, indices, starts, element_type_of<T>(), sizeof(I) == 8, true, rows, cols};
  }

  template <Element T, SparseIndex I>
  static SparseView csc(const T* values, const I* indices, const I* starts, Index rows,
                        Index cols) {
    SparseView view = csr(values, indices, starts, rows, cols);
    view.by_rows = false;
    return view;
  }
};

/// A column whose range is within a few units in the last place of its type is constant. Where a
/// table's columns were converted from several types, this gives the epsilon of each, or 0 for
/// integers. Default: that of the table's type.
using ColumnEpsilons = Span<const double>;

/// A table with a row for each observation: a MatrixView, a SparseView, or an Eigen matrix of
/// either kind.
struct TableView {
  std::variant<MatrixView, SparseView> storage;

  TableView(const SparseView& table) : storage(table) {}

  template <std::convertible_to<MatrixView> M>
  TableView(const M& table) : storage(static_cast<MatrixView>(table)) {}

  template <class M>
    requires requires(const M& m) { m.outerIndexPtr(); }
  TableView(const M& table) {
    if (!table.isCompressed()) throw std::invalid_argument("call makeCompressed() on the table");
    SparseView view = SparseView::csr(table.valuePtr(), table.innerIndexPtr(),
                                      table.outerIndexPtr(), table.rows(), table.cols());
    view.by_rows = M::IsRowMajor;
    storage = view;
  }

  [[nodiscard]] ElementType type() const {
    return std::visit([](const auto& view) { return view.type; }, storage);
  }
  [[nodiscard]] Index rows() const {
    return std::visit([](const auto& view) { return view.rows; }, storage);
  }
  [[nodiscard]] Index cols() const {
    return std::visit([](const auto& view) { return view.cols; }, storage);
  }
};

}  // namespace ordinate
