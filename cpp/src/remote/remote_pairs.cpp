// The passes over a distance matrix in pieces. Each request stands beside its answer.

#include "methods/pcoa/corrections.hpp"
#include "methods/pcoa/pcoa.hpp"
#include "methods/testing/permanova.hpp"
#include "remote/held_pairs.hpp"

namespace ordinate::detail {
namespace {

enum class Pass : std::uint8_t { diagonal, survey, find, sum_up, multiply, forms };

Eigen::Map<RowMajor> as_column(Array& values) { return {values.data(), values.size(), 1}; }

class PairsHolder : Holder {
 public:
  explicit PairsHolder(const Holder& holder)
      : Holder(holder),
        size_(request.next<Index>()),
        conversion_{.similarity = request.next<Similarity>(),
                    .correction = request.next<Correction>(),
                    .constant = request.next<double>(),
                    .scale = request.next<double>()},
        diagonal_(request.vector()),
        pass_(request.next<Pass>()) {}

  Message answer() && {
    switch (pass_) {
      case Pass::diagonal: diagonal(); break;
      case Pass::survey:
      case Pass::sum_up: sum_up(); break;
      case Pass::find: find(); break;
      case Pass::multiply: multiply(); break;
      case Pass::forms: forms(); break;
    }
    return std::move(reply.message);
  }

 private:
  void for_each_piece(FunctionRef<void(HeldPairs&, const Reading&)> visit) {
    for (const Piece& piece : pieces) {
      HeldPairs held(piece, size_, pass_ == Pass::find);
      Reading reading{.conversion = conversion_, .diagonal = Array::Zero(padded(held.pairs.size))};
      if (diagonal_.size() > 0) reading.diagonal = held.gather({diagonal_.data(), size_, 1});
      visit(held, reading);
    }
  }

  void diagonal() {
    ObjectSums entries(pieces, 1);
    for_each_piece([&](HeldPairs& held, const Reading& /*reading*/) {
      entries.add(held, held.pairs.diagonal());
    });
    entries.write(reply);
  }

  void sum_up() {
    ObjectSums rows(pieces, 1);
    Extremes seen;
    double of_squares = 0;
    for_each_piece([&](HeldPairs& held, const Reading& reading) {
      const Survey found =
          pass_ == Pass::survey
              ? held.pairs.survey(reading, context)
              : Survey{.extremes = {}, .sums = held.pairs.sum_up(reading, context)};
      seen += found.extremes;
      of_squares += found.sums.of_squares;
      rows.add(held, found.sums.rows);
    });
    reply << seen.largest_entry << seen.lowest << seen.highest << seen.asymmetry << seen.finite
          << of_squares;
    rows.write(reply);
  }

  void find() {
    const auto fault = request.next<Fault>();
    const auto tolerance = request.next<double>();
    for_each_piece([&](HeldPairs& held, const Reading& reading) {
      if (const auto cell = held.pairs.find(fault, tolerance, reading, context)) {
        reply << held.in_whole(cell->row) << held.in_whole(cell->col) << cell->entry
              << cell->facing;
      }
    });
  }

  void multiply() {
    const auto power = request.next<Power>();
    const auto x = request.matrix();
    ObjectSums y(pieces, x.cols());
    for_each_piece([&](HeldPairs& held, const Reading& reading) {
      y.add(held, held.pairs.multiply(power, reading, held.gather(x), context));
    });
    y.write(reply);
  }

  void forms() {
    const auto form = request.next<Form>();
    const auto offset = request.next<double>();
    const auto x = request.matrix();
    Array sums = Array::Zero(x.cols());
    for_each_piece([&](HeldPairs& held, const Reading& reading) {
      sums += held.pairs.forms(form, offset, reading, held.gather(x), context);
    });
    reply << sums;
  }

  Index size_;
  Conversion conversion_;
  Array diagonal_;
  Pass pass_;
};

class RemotePairs final : public PairSource {
 public:
  explicit RemotePairs(const Remote& remote)
      : PairSource(remote.rows, remote.type, !remote.is_square), remote_(remote) {
    if (remote.rows != remote.cols) {
      refuse("the matrix must be square, got ", remote.rows, " x ", remote.cols);
    }
  }

  Array diagonal() override {
    Array values = Array::Zero(size);
    if (is_condensed) return values;
    for_each_reply(remote_, request(Pass::diagonal, {}), false,
                   [&](Reader& reply) { ObjectSums::read(reply, as_column(values)); });
    return values;
  }

  Survey survey(const Reading& reading, Context& context) override {
    Stage stage(context, "checking");
    Survey found = ask_for_sums(Pass::survey, reading);
    stage.finish();
    return found;
  }

  Sums sum_up(const Reading& reading, Context& /*context*/) override {
    return ask_for_sums(Pass::sum_up, reading).sums;
  }

  FirstFault find(Fault fault, double tolerance, const Reading& reading,
                  Context& /*context*/) override {
    FirstFault first;
    for_each_reply(remote_, request(Pass::find, reading) << fault << tolerance, !is_condensed,
                   [&](Reader& reply) {
                     first += FaultyCell{.row = reply.next<Index>(),
                                         .col = reply.next<Index>(),
                                         .entry = reply.next<double>(),
                                         .facing = reply.next<double>()};
                   });
    return first;
  }

  const RowMajor& multiply(Power power, const Reading& reading, const RowMajor& x,
                           Context& /*context*/) override {
    resize(product_, x.rows(), x.cols()).setZero();
    for_each_reply(
        remote_, request(Pass::multiply, reading) << power << x, false,
        [&](Reader& reply) { ObjectSums::read(reply, {product_.data(), x.rows(), x.cols()}); });
    return product_;
  }

  Array forms(Form form, double offset, const Reading& reading, Input x,
              Context& /*context*/) override {
    Array sums = Array::Zero(padded(x.cols));
    for_each_reply(
        remote_,
        request(Pass::forms, reading) << form << offset << x.block(0, 0, size, sums.size()), false,
        [&](Reader& reply) { sums += reply.vector(); });
    return sums.head(x.cols);
  }

  [[nodiscard]] double pass_overhead() const override { return cost::round_trip; }

 private:
  [[nodiscard]] Writer request(Pass pass, const Reading& reading) const {
    const auto& [similarity, correction, constant, scale] = reading.conversion;
    Writer text;
    text << Subject::distances << size << similarity << correction << constant << scale
         << (similarity == Similarity::kernel ? reading.diagonal : Array()) << pass;
    return text;
  }

  [[nodiscard]] Survey ask_for_sums(Pass pass, const Reading& reading) const {
    Survey found{.extremes = {}, .sums = {.rows = Array::Zero(size)}};
    for_each_reply(remote_, request(pass, reading), pass == Pass::survey && !is_condensed,
                   [&](Reader& reply) {
                     found.extremes += Extremes{.largest_entry = reply.next<double>(),
                                                .lowest = reply.next<double>(),
                                                .highest = reply.next<double>(),
                                                .asymmetry = reply.next<double>(),
                                                .finite = reply.next<bool>()};
                     found.sums.of_squares += reply.next<double>();
                     ObjectSums::read(reply, as_column(found.sums.rows));
                   });
    found.sums.total = found.sums.rows.sum();
    return found;
  }

  const Remote& remote_;
  RowMajor product_;
};

}  // namespace

Message answer_for_distances(const Holder& holder) { return PairsHolder(holder).answer(); }

PcoaResult pcoa(const Remote& remote, const PcoaOptions& options, Context& context) {
  RemotePairs pairs(remote);
  const auto refuse_if = [](bool asked, const char* option, const char* remedy) {
    if (!asked) return;
    refuse(option, " needs the whole matrix in one place, and this one is distributed: ", remedy);
  };
  refuse_if(!options.n_components, "finding every axis, or applying a rule,",
            "pass an integer n_components");
  refuse_if(options.spectrum == Spectrum::all, "the whole spectrum", "ask for its ends");
  refuse_if(options.solver == Solver::dense, "the dense solver", "leave the solver as it is");
  return pcoa(pairs, options, context);
}

Anova permanova(const Remote& remote, const Design& design, By by, const TestOptions& options,
                Context& context) {
  RemotePairs pairs(remote);
  return permanova(pairs, design, by, options, context);
}

double lingoes_constant(const Remote& remote, Context& context) {
  RemotePairs pairs(remote);
  return lingoes_constant(pairs, context);
}

double cailliez_constant(const Remote& remote, Context& context) {
  RemotePairs pairs(remote);
  return cailliez_constant(pairs, context);
}

}  // namespace ordinate::detail
