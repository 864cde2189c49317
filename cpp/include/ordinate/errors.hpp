#pragma once

#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include "ordinate/export.hpp"
#include "ordinate/views.hpp"

// Bad input throws std::invalid_argument, or CellError where one cell is at fault.
namespace ordinate {

/// A bad value in the input, with its position counted from 0.
class ORDINATE_API CellError : public std::invalid_argument {
 public:
  /// The column of a fault that lies in no one cell of its row.
  static constexpr Index whole_row = -1;

  CellError(Index row, Index column, const std::string& problem);
  /// A fault that each of these whole rows has.
  CellError(std::vector<Index> rows, const std::string& problem);

  [[nodiscard]] Index row() const noexcept { return rows_->front(); }
  /// That row, and any others with the same fault.
  [[nodiscard]] const std::vector<Index>& rows() const noexcept { return *rows_; }
  [[nodiscard]] Index column() const noexcept { return column_; }
  /// `what()` without the positions, for callers who would rather show labels.
  [[nodiscard]] const char* problem() const noexcept { return problem_.what(); }

 private:
  // Unlike a vector and a string, these are copied without throwing.
  std::shared_ptr<const std::vector<Index>> rows_;
  Index column_;
  std::runtime_error problem_;
};

/// The observed pairs of an MDS leave groups of objects with no distance between them.
class ORDINATE_API DisconnectedError : public std::invalid_argument {
 public:
  explicit DisconnectedError(std::vector<Index> groups);

  /// Each object's group, numbered from 0.
  [[nodiscard]] const std::vector<Index>& groups() const noexcept { return *groups_; }

 private:
  std::shared_ptr<const std::vector<Index>> groups_;
};

/// A solver could not reach the accuracy asked of it.
class ORDINATE_API ConvergenceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The job needs more memory than the machine or container has. Thrown before it is allocated.
class ORDINATE_API MemoryError : public std::bad_alloc {
 public:
  explicit MemoryError(const std::string& message) : message_(message) {}
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // Unlike a string, it is copied without throwing.
};

/// `Execution::cancelled` returned true.
class ORDINATE_API Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

/// The library was built for an instruction set that this processor lacks.
class ORDINATE_API UnsupportedProcessor : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ordinate
