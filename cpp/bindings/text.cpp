// For the file readers: many cells at a time, with no Python object for each.

#include <algorithm>
#include <charconv>
#include <numeric>

#include "binder.hpp"

namespace ordinate::bindings {
namespace {

// Fewer characters than this are not worth a thread.
constexpr Index least_share = 7500;

// Bytes are summed as bytes, which vectorises several times better than std::count.
Index count_of(std::string_view text, char mark) {
  constexpr std::size_t run = 240;
  Index total = 0;
  for (std::size_t start = 0; start < text.size(); start += run) {
    std::uint8_t count = 0;
    for (const char c : text.substr(start, run)) count += c == mark ? 1 : 0;
    total += count;
  }
  return total;
}

// Writes the cells' values from `position` on, and notes those that are not plain numbers.
void parse_run(std::string_view text, char separator, double* values, Index position,
               std::vector<Index>& others) {
  const char* at = text.data();
  const char* const end = at + text.size();
  const auto skip_spaces = [&] {
    while (at != end && *at == ' ') ++at;
  };
  for (;; ++at, ++position) {
    skip_spaces();
    values[position] = 0;
    const auto [stop, error] = std::from_chars(at, end, values[position]);
    at = stop;
    skip_spaces();
    if (error != std::errc() || (at != end && *at != separator)) {
      others.push_back(position);
      at = std::find(at, end, separator);
    }
    if (at == end) return;
  }
}

// Returns a value for each cell, and the positions of those that are not plain numbers.
std::pair<py::array_t<double>, std::vector<Index>> parse_numbers(std::string_view text,
                                                                 char separator) {
  std::vector<std::string_view> runs;
  const Index parts =
      std::ssize(text) < 2 * least_share
          ? 1
          : std::min<Index>(std::ssize(text) / least_share, build_info().default_threads);
  for (Index left = parts; left > 1; --left) {
    const std::size_t cut = text.find(separator, text.size() / left);
    if (cut == std::string_view::npos) break;
    runs.push_back(text.substr(0, cut));
    text.remove_prefix(cut + 1);
  }
  runs.push_back(text);

  std::vector<Index> starts(runs.size() + 1);
  parallel_for(std::ssize(runs),
               [&](Index i) { starts[i + 1] = 1 + count_of(runs[i], separator); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  py::array_t<double> values(starts.back());
  double* const out = values.mutable_data();
  std::vector<std::vector<Index>> others(runs.size());
  parallel_for(std::ssize(runs),
               [&](Index i) { parse_run(runs[i], separator, out, starts[i], others[i]); });
  std::vector<Index> positions;
  for (const auto& run : others) positions.insert(positions.end(), run.begin(), run.end());
  return {values, positions};
}

// The first cell of each line, or None unless all lines have `width` cells.
std::optional<std::vector<std::string_view>> first_cells(std::string_view text, char delimiter,
                                                         Index width) {
  std::vector<std::string_view> firsts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    if (count_of(line, delimiter) != width - 1) return std::nullopt;
    firsts.push_back(line.substr(0, line.find(delimiter)));
    start += line.size() + 1;
  }
  return firsts;
}

// None unless the quotes are as R writes them: around whole cells that hold no separator.
std::optional<std::string> without_quotes(std::string_view text, char delimiter) {
  const auto is_edge = [&](char c) { return c == delimiter || c == '\n'; };
  std::string plain;
  plain.reserve(text.size());
  std::size_t start = 0;
  for (std::size_t open = text.find('"'); open != std::string_view::npos;
       open = text.find('"', start)) {
    const std::size_t close = text.find('"', open + 1);
    if (close == std::string_view::npos) return std::nullopt;
    const std::string_view cell = text.substr(open + 1, close - open - 1);
    const bool is_whole = (open == 0 || is_edge(text[open - 1])) &&
                          (close + 1 == text.size() || is_edge(text[close + 1]));
    if (!is_whole || std::ranges::any_of(cell, is_edge)) return std::nullopt;
    plain.append(text.substr(start, open - start)).append(cell);
    start = close + 1;
  }
  plain.append(text.substr(start));
  return plain;
}

// The cells at these rising positions.
py::typing::List<py::str> cells_at(std::string_view text, char separator, Indices positions) {
  constexpr std::size_t stride = 64;
  py::list cells;
  Index reached = 0;
  for (const Index position : positions) {
    while (text.size() > stride) {
      const Index passed = count_of(text.substr(0, stride), separator);
      if (reached + passed >= position) break;
      reached += passed;
      text.remove_prefix(stride);
    }
    for (; reached < position; ++reached) text.remove_prefix(text.find(separator) + 1);
    cells.append(text.substr(0, text.find(separator)));
  }
  return cells;
}

const Binder binder([](py::module_& module) {
  module.def("parse_numbers", parse_numbers, "text"_a, "separator"_a);
  module.def("without_quotes", without_quotes, "text"_a, "delimiter"_a);
  module.def("cells_at", cells_at, "text"_a, "separator"_a, "positions"_a);
  module.def("first_cells", first_cells, "text"_a, "delimiter"_a, "width"_a);
});

}  // namespace
}  // namespace ordinate::bindings
