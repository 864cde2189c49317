// The module, with the errors and the types that several methods use.

#include "binder.hpp"

namespace ordinate::bindings {
namespace {

void raise(const char* name, const auto&... arguments) {
  const py::object error = py::module_::import("ordinate._errors").attr(name)(arguments...);
  py::set_error(py::type::of(error), error);
}

const char* kind_of(const Explained& error) {
  switch (error.remedy()) {
    case Remedy::fill_missing: return "fill_missing";
    case Remedy::convert_input: return "convert_input";
    case Remedy::fewer_axes: return "fewer_axes";
    case Remedy::symmetrize: return "symmetrize";
    case Remedy::clip_negative: return "clip_negative";
    case Remedy::drop_empty: return "drop_empty";
    case Remedy::fill_blanks: return "fill_blanks";
    case Remedy::mend_design: return "mend_design";
    case Remedy::percentages: return "percentages";
    case Remedy::none: break;
  }
  return "";
}

void translate(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const CellError& error) {
    const auto column =
        error.column() == CellError::whole_row ? std::nullopt : std::optional(error.column());
    raise("CellError", error.problem(), kind_of(error), error.rows(), column);
  } catch (const OptionError& error) {
    raise("OptionError", error.problem(), error.option());
  } catch (const MemoryError& error) {
    raise("too_large", error.problem(), kind_of(error));
  } catch (const DisconnectedError& error) {
    raise("DisconnectedError", error.groups());
  } catch (const std::filesystem::filesystem_error& error) {
    const std::error_condition cause = error.code().default_error_condition();
    const bool is_read_only = dynamic_cast<const ReadOnlyError*>(&error) != nullptr;
    const std::string problem = is_read_only ? "the file is read-only" : cause.message();
    py::set_error(PyExc_OSError,
                  py::make_tuple(cause.value(), problem, py::str(py::cast(error.path1()))));
  } catch (const UnsupportedProcessor& error) {
    py::set_error(PyExc_ImportError, error.what());
  } catch (const ConvergenceError& error) {
    raise("ConvergenceError", error.what());
  }
}

// Ctrl-C cancels.
Execution execution_of(std::optional<int> n_threads, py::handle progress) {
  const auto report = [progress](std::string_view stage, double fraction) {
    with_gil([&] { progress(stage, fraction); });
  };
  const auto check_signals = [] {
    with_gil([] {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    });
    return false;
  };
  Execution execution{.n_threads = n_threads, .cancelled = check_signals};
  if (!progress.is_none()) execution.progress = report;
  return execution;
}

void bind_options(const py::module_& module) {
  py::enum_<Spectrum>(module, "Spectrum")
      .value("auto", Spectrum::automatic)
      .value("top", Spectrum::top)
      .value("ends", Spectrum::ends)
      .value("all", Spectrum::all);
  py::enum_<Solver>(module, "Solver")
      .value("auto", Solver::automatic)
      .value("dense", Solver::dense)
      .value("krylov", Solver::krylov);
  py::enum_<Similarity>(module, "Similarity")
      .value("none", Similarity::none)
      .value("one_minus", Similarity::one_minus)
      .value("sqrt_one_minus", Similarity::sqrt_one_minus)
      .value("kernel", Similarity::kernel)
      .value("percent", Similarity::percent);
  py::enum_<Rule>(module, "Rule")
      .value("variance", Rule::variance)
      .value("kaiser", Rule::kaiser)
      .value("jolliffe", Rule::jolliffe)
      .value("cattell", Rule::cattell)
      .value("broken_stick", Rule::broken_stick)
      .value("horn", Rule::horn)
      .value("mle", Rule::mle);
  py::enum_<Metric> metric(module, "Metric");
  for (const MetricFacts& facts : metrics) metric.value(facts.name, facts.metric);
  metric.value("manhattan", Metric::cityblock);
  py::class_<AxisRule>(module, "AxisRule").def(py::init<Rule, double>(), "rule"_a, "threshold"_a);
  py::class_<Execution>(module, "Execution")
      .def(py::init(&execution_of), "n_threads"_a, "progress"_a, py::keep_alive<1, 3>());
}

void bind_designs(const py::module_& module) {
  py::enum_<By>(module, "By")
      .value("terms", By::terms)
      .value("margin", By::margin)
      .value("none", By::model);
  py::class_<Predictor>(module, "Predictor")
      .def(py::init<std::string, Doubles, Indices>(), "name"_a, "values"_a, "groups"_a,
           py::keep_alive<1, 3>(), py::keep_alive<1, 4>());
  py::class_<Design>(module, "Design")
      .def(py::init<std::vector<Predictor>, std::vector<Term>, std::vector<Index>>(),
           "predictors"_a, "terms"_a, "conditions"_a, py::keep_alive<1, 2>());
  py::class_<Permutations>(module, "Permutations")
      .def(py::init<Index, std::optional<MatrixView>, Indices, std::uint64_t>(), "count"_a,
           "given"_a, "strata"_a, "seed"_a, py::keep_alive<1, 3>(), py::keep_alive<1, 4>());
  py::class_<TestOptions>(module, "TestOptions")
      .def(py::init<Permutations, Similarity, Execution>(), "permutations"_a, "similarity"_a,
           "execution"_a, py::keep_alive<1, 2>(), py::keep_alive<1, 4>());
}

Fields describe_build() {
  const BuildInfo info = build_info();
  return py::dict("version"_a = info.version, "isa"_a = info.isa,
                  "default_threads"_a = info.default_threads, "compiler"_a = info.compiler,
                  "eigen"_a = info.eigen);
}

}  // namespace
}  // namespace ordinate::bindings

// threadpoolctl knows the module by this.
extern "C" PYBIND11_EXPORT void ordinate_module() {}

PYBIND11_MODULE(_core, module, pybind11::mod_gil_not_used()) {
  using namespace ordinate::bindings;
  py::register_local_exception_translator(translate);
  bind_options(module);
  bind_designs(module);
  module.def("build_info", describe_build);
  module.def("instruction_sets", ordinate::instruction_sets);
  module.def("use_instruction_set", ordinate::use_instruction_set, "isa"_a);
  module.def("set_default_threads", ordinate::set_default_threads, "count"_a);
  module.def("require_memory", ordinate::require_memory, "bytes"_a, "job"_a, "remedy"_a);
  for (const Binder* file = Binder::last; file != nullptr; file = file->previous)
    file->bind(module);
}
