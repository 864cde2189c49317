// The passes over a tall table whose rows are in pieces. Each request stands beside its answer.

#include "kernels/products.hpp"
#include "methods/pca/pca.hpp"
#include "methods/pcoa/linear_pcoa.hpp"
#include "remote/messages.hpp"
#include "tables/standardised.hpp"

namespace ordinate::detail {
namespace {

enum class Pass : std::uint8_t { describe, check, moments, cross, multiply_twice, multiply_rows };

void add_to(RowMajor& total, const auto& part) {
  if (total.size() == 0) total.setZero(part.rows(), part.cols());
  total += part;
}

class TableHolder : Holder {
 public:
  explicit TableHolder(const Holder& holder)
      : Holder(holder),
        rows_(request.next<Index>()),
        cols_(request.next<Index>()),
        has_metric_(request.next<bool>()),
        metric_(request.next<Metric>()),
        missing_(request.next<bool>() ? Missing::mean : Missing::error),
        centre_(request.vector()),
        factor_(request.vector()),
        root_weights_(request.vector()) {}

  Message answer() && {
    switch (request.next<Pass>()) {
      case Pass::describe: describe(); break;
      case Pass::check:
        for_each_piece(
            [&](const Standardised& table, Index /*row*/) { table.check_cells(context); });
        break;
      case Pass::moments: moments(); break;
      case Pass::cross: cross(); break;
      case Pass::multiply_twice: multiply_twice(); break;
      case Pass::multiply_rows: multiply_rows(); break;
    }
    return std::move(reply.message);
  }

 private:
  void for_each_piece(FunctionRef<void(const Standardised&, Index first_row)> visit) {
    std::vector<Index> empty_rows;
    std::string problem;
    for (const Piece& piece : pieces) {
      if (piece.is_condensed || piece.cols != cols_ || piece.row + piece.rows > rows_) {
        refuse("the piece at row ", piece.row, " is not a run of the table's rows");
      }
      const auto use = [&](const TableView& points) {
        Standardised table(points, missing_, context);
        table.treat_as_tall();
        table.centre = centre_;
        table.factor = factor_;
        if (root_weights_.size() > 0)
          table.root_weights = root_weights_.segment(piece.row, piece.rows);
        visit(table, piece.row);
      };
      try {
        has_metric_ ? with_points(piece.values, metric_, context, use) : use(piece.values);
      } catch (const CellError& error) {
        if (error.column() == CellError::whole_row) {
          for (const Index row : error.rows()) empty_rows.push_back(piece.row + row);
          problem = error.problem();
        } else if (empty_rows.empty()) {
          throw CellError(piece.row + error.row(), error.column(), error.problem(), error.remedy());
        }
      }
    }
    if (!empty_rows.empty()) throw CellError(std::move(empty_rows), problem);
  }

  void describe() {
    RowMajor sample = RowMajor::Zero(3, cols_);
    Index entries = 0;
    bool is_sparse = true;
    for_each_piece([&](const Standardised& table, Index first_row) {
      is_sparse &= table.sparse_entries().has_value();
      entries += table.sparse_entries().value_or(0);
      for (Index i = 0; i < 3; ++i) {
        const Index row = CentredTable::sampled_row(i, rows_) - first_row;
        if (row >= 0 && row < table.rows()) table.reader.read(sample.middleRows(i, 1), row, 0);
      }
    });
    reply << is_sparse << entries << sample;
  }

  void moments() {
    const auto with_products = request.next<bool>();
    Moments all(cols_);
    RowMajor products;
    for_each_piece([&](const Standardised& table, Index /*row*/) {
      CrossProducts part;
      all += table.moments(with_products ? &part : nullptr, context);
      add_to(products, part.values);
    });
    reply << all.sums << all.squares << all.missing << all.lowest << all.highest << products;
  }

  void cross() {
    const RowMajor deflated = request.matrix();
    RowMajor products;
    for_each_piece([&](const Standardised& table, Index /*row*/) {
      add_to(products, table.cross_products(deflated, context).values);
    });
    reply << products;
  }

  void multiply_twice() {
    const RowMajor x = request.matrix();
    RowMajor part(x.rows(), x.cols());
    RowMajor y;
    for_each_piece([&](const Standardised& table, Index /*row*/) {
      table.multiply_twice(x, part, context);
      add_to(y, part);
    });
    reply << y;
  }

  // For each piece, a row for each axis and one of squared norms.
  void multiply_rows() {
    const auto axes = request.next<Index>();
    const RowMajor x = request.matrix();
    Index length = 0;
    for (const Piece& piece : pieces) length += 3 + (axes + 1) * piece.rows;
    reply.message.reserve(length);
    for_each_piece([&](const Standardised& table, Index first_row) {
      RowMajor found(axes + 1, table.rows());
      table.multiply_rows(x, found.topRows(axes).transpose(), &found(axes, 0), context);
      reply << first_row << found;
    });
  }

  Index rows_;
  Index cols_;
  bool has_metric_;
  Metric metric_;
  Missing missing_;
  Array centre_;
  Array factor_;
  Array root_weights_;
};

class RemoteTable final : public CentredTable {
 public:
  /// With a metric, the table is that of the points whose Euclidean distances are the metric's.
  RemoteTable(const Remote& remote, Missing missing, std::optional<Metric> metric)
      : CentredTable(remote.rows, remote.cols, remote.type, missing),
        remote_(remote),
        metric_(metric) {
    if (!is_tall()) refuse_wide();
    bool is_sparse = true;
    Index entries = 0;
    ask(request(Pass::describe), [&](Reader& reply) {
      is_sparse &= reply.next<bool>();
      entries += reply.next<Index>();
      add_to(sample_, reply.matrix());
    });
    if (is_sparse) entries_ = entries;
  }

  [[nodiscard]] std::optional<Index> sparse_entries() const override { return entries_; }
  [[nodiscard]] bool has_rows() const override { return false; }
  [[nodiscard]] double pass_overhead() const override { return cost::round_trip; }
  [[nodiscard]] RowMajor sample() const override { return sample_; }

  void check_cells(Context& /*context*/) const override {
    remote_.ask(request(Pass::check).message, false);
  }

  Moments moments(CrossProducts* products, Context& context) const override {
    Stage stage(context, products != nullptr ? "covariances" : "centring");
    Moments all(cols());
    RowMajor total;
    ask(request(Pass::moments) << (products != nullptr), [&](Reader& reply) {
      Moments part;
      for (Array* field : {&part.sums, &part.squares, &part.missing, &part.lowest, &part.highest}) {
        *field = reply.vector();
      }
      all += part;
      add_to(total, reply.matrix());
    });
    if (products != nullptr) products->values = std::move(total);
    stage.finish();
    return all;
  }

  CrossProducts cross_products(const RowMajor& deflated, Context& /*context*/) const override {
    return {.values = sum_of_replies(request(Pass::cross) << deflated)};
  }

  void multiply_twice(Input x, Output y, Context& /*context*/) const override {
    copy(y, sum_of_replies(request(Pass::multiply_twice) << x));
  }

  void multiply_rows(Input x, Output out, double* squared_norms, Context& context) const override {
    project(x, out, squared_norms, context);
  }

  void multiply_rows(Input x, FloatOutput out, double* squared_norms,
                     Context& context) const override {
    project(x, out, squared_norms, context);
  }

  void multiply_columns(Input /*x*/, Output /*out*/, Context& /*context*/) const override {
    refuse_wide();
  }

 private:
  template <class T>
  void project(Input x, Strided<T> out, double* squared_norms, Context& context) const {
    Stage stage(context, "projecting");
    ask(request(Pass::multiply_rows) << out.cols << x, [&](Reader& reply) {
      const auto first = reply.next<Index>();
      const auto found = reply.matrix();
      for (Index k = 0; k < out.cols; ++k) {
        for (Index i = 0; i < found.cols(); ++i) out(first + i, k) = static_cast<T>(found(k, i));
      }
      if (squared_norms != nullptr)
        array(squared_norms + first, found.cols()) = found.row(out.cols);
    });
    stage.finish();
  }

  [[noreturn]] void refuse_wide() const {
    refuse("a distributed table must have more rows than columns, got ", rows(), " x ", cols(),
           ": a wide one needs the whole table in one place");
  }

  [[nodiscard]] Writer request(Pass pass) const {
    Writer text;
    text << Subject::table << rows() << cols() << metric_.has_value()
         << metric_.value_or(Metric::euclidean) << fills_missing << centre << factor << root_weights
         << pass;
    return text;
  }

  void ask(const Writer& text, FunctionRef<void(Reader&)> take) const {
    for_each_reply(remote_, text, false, take);
  }

  [[nodiscard]] RowMajor sum_of_replies(const Writer& text) const {
    RowMajor total;
    ask(text, [&](Reader& reply) { add_to(total, reply.matrix()); });
    return total;
  }

  const Remote& remote_;
  std::optional<Metric> metric_;
  std::optional<Index> entries_;
  RowMajor sample_;
};

}  // namespace

Message answer_for_table(const Holder& holder) { return TableHolder(holder).answer(); }

PcaResult pca(const Remote& remote, const PcaOptions& options, Context& context) {
  RemoteTable table(remote, options.missing, std::nullopt);
  return pca(table, options, context);
}

LinearPcoaResult linear_pcoa(const Remote& remote, Metric metric, const PcoaOptions& options,
                             Context& context) {
  const auto analyse = [&](const PcaOptions& plain) {
    RemoteTable table(remote, plain.missing, metric);
    return pca(table, plain, context);
  };
  return pcoa_of_points(remote.rows, remote.cols, metric, analyse, options, context);
}

}  // namespace ordinate::detail
