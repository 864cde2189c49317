#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include "kernels/arrays.hpp"
#include "ordinate/remote.hpp"
#include "solver/cost_model.hpp"
#include "system/context.hpp"
#include "system/message.hpp"

// A message is a run of numbers and matrices, read in the order that they were written.
namespace ordinate::detail {

/// A request starts with this.
enum class Subject : std::uint8_t { distances, table };

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class Writer {
 public:
  Writer& operator<<(Scalar auto number) {
    message.push_back(static_cast<double>(number));
    return *this;
  }
  /// Its rows are contiguous.
  Writer& operator<<(const Input& matrix) {
    *this << matrix.rows << matrix.cols;
    for (Index i = 0; i < matrix.rows; ++i) {
      message.insert(message.end(), &matrix(i, 0), &matrix(i, 0) + matrix.cols);
    }
    return *this;
  }
  Writer& operator<<(const RowMajor& matrix) { return *this << Input(matrix); }
  Writer& operator<<(const Array& values) {
    return *this << Input(values.data(), values.size() > 0 ? 1 : 0, values.size(), 0);
  }

  Message message;
};

class Reader {
 public:
  explicit Reader(std::span<const double> message) : rest_(message) {}

  [[nodiscard]] bool is_done() const { return rest_.empty(); }

  template <Scalar T>
  T next() {
    const double number = *take(1);
    if constexpr (std::is_floating_point_v<T>) return number;
    return static_cast<T>(static_cast<Index>(number));
  }
  /// It views the message.
  Eigen::Map<const RowMajor> matrix() {
    const auto rows = next<Index>();
    const auto cols = next<Index>();
    return {take(rows * cols), rows, cols};
  }
  Array vector() { return matrix().reshaped(); }

 private:
  const double* take(Index count) {
    if (count < 0 || count > std::ssize(rest_)) refuse("a message was cut short");
    return std::exchange(rest_, rest_.subspan(count)).data();
  }

  std::span<const double> rest_;
};

/// Makes a request, and calls `take` on each reply until nothing of it is left.
inline void for_each_reply(const Remote& remote, const Writer& request, bool needs_mirrors,
                           FunctionRef<void(Reader&)> take) {
  for (const Message& message : remote.ask(request.message, needs_mirrors)) {
    for (Reader reply(message); !reply.is_done();) take(reply);
  }
}

/// The holder of some pieces, during one request.
struct Holder {
  Reader request;
  std::span<const Piece> pieces;
  Context& context;
  Writer reply{};
};

/// The holders' side, given the rest of a request.
Message answer_for_distances(const Holder& holder);
Message answer_for_table(const Holder& holder);

}  // namespace ordinate::detail
