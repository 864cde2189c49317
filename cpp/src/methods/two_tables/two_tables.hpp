#pragma once

#include "tables/scaled_table.hpp"

namespace ordinate::detail {

/// Two tables with the same rows, as they were given.
struct TableViews {
  const TableView& x;
  const TableView& y;
  bool scales_x;
  bool scales_y;
  ColumnEpsilons x_epsilons;
  ColumnEpsilons y_epsilons;

  /// Refuses shapes that cannot be analysed.
  void check() const;
};

struct TwoTables {
  TwoTables(const TableViews& views, Context& context)
      : x(views.x, views.scales_x, views.x_epsilons, 0, context),
        y(views.y, views.scales_y, views.y_epsilons, views.x.cols(), context),
        rows(views.x.rows()) {}

  /// Gives these rows a weight of 0. Each table is then measured by itself.
  void leave_out(std::span<const Index> chosen);
  /// Measures both, given the vectors for each, and finds `products` if that costs no pass. Refuses
  /// a table whose every column is constant.
  void measure(double x_vectors, double y_vectors, Context& context);
  /// Y^T X in padded rows, which is kept as `products`.
  const RowMajor& find_products(Context& context);

  ScaledTable x;
  ScaledTable y;
  Index rows;  ///< Those that have a weight.
  RowMajor products;
};

}  // namespace ordinate::detail
