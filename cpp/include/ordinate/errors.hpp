#pragma once

#include <cstdint>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include "ordinate/export.hpp"
#include "ordinate/views.hpp"

// Bad input throws std::invalid_argument, or a class derived from it that says what is at fault.
namespace ordinate {

/// The kinds of fault that an option mends.
enum class Remedy : std::uint8_t {
  none,
  fill_missing,
  convert_input,
  fewer_axes,
  symmetrize,
  clip_negative,
  drop_empty,
  fill_blanks,
  percentages,
  mend_design  ///< The cell is a design's, and its column the predictor's position.
};

/// The parts of an error's `what()`, for callers who have labels, or their own names for options.
class ORDINATE_API Explained {
 public:
  Explained(const std::string& problem, Remedy remedy) : problem_(problem), remedy_(remedy) {}

  /// Without the position, the option's name or the remedy.
  [[nodiscard]] const char* problem() const noexcept { return problem_.what(); }
  [[nodiscard]] Remedy remedy() const noexcept { return remedy_; }

 private:
  std::runtime_error problem_;  // Unlike a string, it is copied without throwing.
  Remedy remedy_;
};

/// An option that is out of range.
class ORDINATE_API OptionError : public std::invalid_argument, public Explained {
 public:
  /// `option` is a string literal.
  OptionError(const char* option, const std::string& problem);
  [[nodiscard]] const char* option() const noexcept { return option_; }

 private:
  const char* option_;
};

/// A bad value in the input, with its position counted from 0.
class ORDINATE_API CellError : public std::invalid_argument, public Explained {
 public:
  /// The column of a fault that lies in no one cell of its row.
  static constexpr Index whole_row = -1;

  CellError(Index row, Index column, const std::string& problem, Remedy remedy = Remedy::none);
  /// A fault that each of these whole rows has.
  CellError(std::vector<Index> rows, const std::string& problem);

  [[nodiscard]] Index row() const noexcept { return rows_->front(); }
  /// That row, and any others with the same fault.
  [[nodiscard]] const std::vector<Index>& rows() const noexcept { return *rows_; }
  [[nodiscard]] Index column() const noexcept { return column_; }

 private:
  std::shared_ptr<const std::vector<Index>> rows_;
  Index column_;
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
class ORDINATE_API MemoryError : public std::bad_alloc, public Explained {
 public:
  explicit MemoryError(const std::string& problem, Remedy remedy = Remedy::none);
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;
};

/// `Execution::cancelled` returned true.
class ORDINATE_API Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

/// This processor lacks the one instruction set that was built, or ORDINATE_ISA names one that
/// cannot be had.
class ORDINATE_API UnsupportedProcessor : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ordinate
