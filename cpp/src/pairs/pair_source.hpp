#pragma once

#include <cstdint>
#include <optional>

#include "kernels/triangle_forms.hpp"
#include "pairs/conversion.hpp"
#include "pairs/survey.hpp"

namespace ordinate::detail {

/// How to turn a matrix's entries into distances.
struct Reading {
  Conversion conversion;
  Array diagonal;  ///< Of the input. Only a kernel needs it.
};

enum class Power : std::uint8_t { distances, squares };

/// What a search of the cells off the diagonal looks for.
enum class Fault : std::uint8_t {
  not_finite,
  bad_gap,  ///< An infinity, or a NaN that faces a number.
  negative,
  asymmetric,
};

struct FaultyCell {
  Index row = 0;
  Index col = 0;
  double entry = 0;
  double facing = 0;
};

/// Of the cells that are added to it, it keeps the first in reading order.
struct FirstFault : std::optional<FaultyCell> {
  void operator+=(const std::optional<FaultyCell>& cell) {
    if (!cell) return;
    if (!*this || std::pair(cell->row, cell->col) < std::pair((*this)->row, (*this)->col))
      emplace(*cell);
  }
};

class StoredPairs;

/// The passes that a method makes over a symmetric matrix, which may lie on other machines.
class PairSource {
 public:
  PairSource(Index n_objects, ElementType element_type, bool condensed)
      : size(n_objects), type(element_type), is_condensed(condensed) {}
  PairSource(const PairSource&) = delete;
  PairSource& operator=(const PairSource&) = delete;
  virtual ~PairSource() = default;

  /// Zeros if the input is condensed.
  virtual Array diagonal() = 0;
  virtual Survey survey(const Reading& reading, Context& context) = 0;
  virtual FirstFault find(Fault fault, double tolerance, const Reading& reading,
                          Context& context) = 0;
  virtual Sums sum_up(const Reading& reading, Context& context) = 0;
  /// As TriangleProduct.
  virtual const RowMajor& multiply(Power power, const Reading& reading, const RowMajor& x,
                                   Context& context) = 0;
  /// Of the squares less `offset`.
  virtual Array forms(Form form, double offset, const Reading& reading, Input x,
                      Context& context) = 0;

  /// What a pass costs before any arithmetic, in the nanoseconds of the cost model.
  [[nodiscard]] virtual double pass_overhead() const = 0;
  /// Null unless the tiles can be read here.
  [[nodiscard]] virtual StoredPairs* stored() { return nullptr; }

  Index size;
  ElementType type;
  bool is_condensed;
};

}  // namespace ordinate::detail
