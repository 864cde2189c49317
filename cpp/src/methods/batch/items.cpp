#include "methods/batch/items.hpp"

#include <atomic>
#include <exception>
#include <mutex>

#include "kernels/products.hpp"
#include "system/message.hpp"

namespace ordinate::detail {
namespace {

constexpr Index most_cells_in_lanes = 16'384;

MatrixView item_of(const batch::Stack& stack, Index item) {
  MatrixView view = stack.first;
  view.data = static_cast<const std::byte*>(view.data) +
              item * stack.item_stride * ElementReader::of(view.type).bytes;
  return view;
}

// In multiply-adds.
double cost_of_item(const batch::Stack& stack) {
  const auto rows = static_cast<double>(stack.first.rows);
  const auto cols = static_cast<double>(stack.first.cols);
  return 2000 + rows * cols * (100 + 8 * std::min(rows, cols));
}

[[noreturn]] void rethrow_for_item(const std::exception_ptr& failure, Index item) {
  try {
    std::rethrow_exception(failure);
  } catch (const CellError& error) {
    throw CellError(error.row(), error.column(), message("of item ", item, " ", error.problem()));
  } catch (const std::invalid_argument& error) {
    refuse("item ", item, ": ", error.what());
  }
}

void solve_alone(const batch::Stack& stack, const std::vector<Index>& items, ItemTask task,
                 Context& context) {
  const Index count = std::ssize(items);
  const Index threads = context.threads_for(static_cast<double>(count) * cost_of_item(stack));
  // A few large items take all the threads in turn.
  const bool in_turn = count < threads;
  const Execution within{.n_threads = static_cast<int>(in_turn ? threads : 1),
                         .cancelled =
                             [&] {
                               context.checkpoint();
                               return false;
                             },
                         .executor = context.execution().executor};
  std::mutex mutex;
  std::atomic<Index> first_failed{stack.items};
  std::exception_ptr failure;
  Stage stage(context, "solving", static_cast<double>(count));
  context.parallel_for(count, in_turn ? 1 : threads, [&](Index i) {
    const Index item = items[i];
    if (item > first_failed) return;
    try {
      Context own(within);
      task(item, item_of(stack, item), own);
    } catch (const std::invalid_argument&) {
      const std::scoped_lock lock(mutex);
      if (item < first_failed) failure = std::current_exception();
      first_failed = std::min(first_failed.load(), item);
    }
    stage.advance(1);
  });
  if (failure) rethrow_for_item(failure, first_failed);
  stage.finish();
}

void solve_in_lanes(const batch::Stack& stack, GroupWorker worker, bool* finished,
                    Context& context) {
  const double cost = cost_of_item(stack);
  const Index piece = padded(1 + static_cast<Index>(2e6 / cost));
  const Index threads = std::min(context.threads_for(static_cast<double>(stack.items) * cost),
                                 1 + stack.items / piece);
  std::atomic<Index> next{0};
  Stage stage(context, "solving", static_cast<double>(stack.items));
  context.parallel_for(threads, [&](Index /*thread*/) {
    if (next >= stack.items) return;
    Group group(stack);
    worker([&](GroupTask task) {
      for (Index top = next.fetch_add(piece); top < stack.items; top = next.fetch_add(piece)) {
        const Index end = std::min(top + piece, stack.items);
        for (Index first = top; first < end; first += lanes) {
          const Index count = std::min(lanes, end - first);
          group.read(first, count);
          task(group, first, count, finished + first);
        }
        stage.advance(static_cast<double>(end - top));
      }
    });
  });
  stage.finish();
}

}  // namespace

Group::Group(const batch::Stack& stack)
    : items(stack.first.rows, stack.first.cols),
      eigen(stack.first.cols),
      stack_(stack),
      elements_(ElementReader::of(stack.first.type)),
      by_item_(RowMajor::Zero(
          lanes, padded_stride(std::max(stack.first.rows, stack.first.cols) * stack.first.cols))),
      sorted_(stack.first.cols),
      order_(stack.first.cols) {}

void Group::read(Index first, Index count) {
  const MatrixView& shape = stack_.first;
  const Index cells = shape.rows * shape.cols;
  const auto address = [&](Index item) {
    return static_cast<const std::byte*>(shape.data) + item * stack_.item_stride * elements_.bytes;
  };
  if (shape.row_stride == shape.cols * shape.col_stride) {
    elements_.read(
        by_item_.topLeftCorner(count, cells),
        {.first = address(first), .col_step = shape.col_stride, .row_step = stack_.item_stride});
  } else {
    for (Index lane = 0; lane < count; ++lane) {
      elements_.read({&by_item_(lane, 0), shape.rows, shape.cols, shape.cols},
                     {.first = address(first + lane),
                      .col_step = shape.col_stride,
                      .row_step = shape.row_stride});
    }
  }
  for (Index lane = count; lane < lanes; ++lane) by_item_.row(lane) = by_item_.row(0);
  transpose(items.cells(), by_item_.leftCols(cells));
}

Packet Group::take_symmetric() {
  Packet largest{};
  Packet asymmetry{};
  Packet poison{};
  for (Index i = 0; i < stack_.first.rows; ++i) {
    for (Index j = i; j < stack_.first.rows; ++j) {
      const Packet entry = eigen.matrix[i][j] = items[i][j];
      const Packet difference = entry - items[j][i];
      largest = maximum(largest, magnitude(entry));
      asymmetry = maximum(asymmetry, magnitude(difference));
      poison += 0.0 * difference;
    }
  }
  return asymmetry <= input_tolerance(stack_.first.type) * largest ? largest + poison
                                                                   : broadcast(not_a_number);
}

void Group::unpack() { transpose(by_item_, eigen.vectors.cells()); }

double* Group::sort(Index lane) {
  for (Index k = 0; k < sorted_.size(); ++k) {
    const double value = eigen.values.cells()(k, lane);
    if (!std::isfinite(value)) return nullptr;
    Index at = k;
    for (; at > 0 && sorted_[at - 1] < value; --at) {
      sorted_[at] = sorted_[at - 1];
      order_[at] = order_[at - 1];
    }
    sorted_[at] = value;
    order_[at] = k;
  }
  return sorted_.data();
}

void check_stack(const batch::Stack& stack, Index values_each) {
  if (stack.items < 0) refuse("a stack cannot have ", stack.items, " items");
  require_memory(
      sizeof(double) * static_cast<double>(stack.items) * static_cast<double>(values_each),
      "the result", "pass fewer items at a time, or ask for fewer axes");
}

void for_each_item(const batch::Stack& stack, GroupWorker in_lanes, ItemTask alone,
                   Context& context) {
  Eigen::ArrayX<bool> finished = Eigen::ArrayX<bool>::Constant(stack.items, false);
  const MatrixView& shape = stack.first;
  if (shape.cols <= widest_in_lanes && shape.rows * shape.cols <= most_cells_in_lanes) {
    solve_in_lanes(stack, in_lanes, finished.data(), context);
  }
  std::vector<Index> left;
  for (Index item = 0; item < stack.items; ++item) {
    if (!finished[item]) left.push_back(item);
  }
  if (!left.empty()) solve_alone(stack, left, alone, context);
}

}  // namespace ordinate::detail
