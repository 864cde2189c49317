// A model goes to and from Python as a dictionary of its fields.

#include "binder.hpp"

namespace ordinate::bindings {
namespace {

template <class T>
concept Numbers = std::same_as<T, std::vector<double>> || std::same_as<T, std::vector<Index>> ||
                  std::same_as<T, std::vector<std::byte>>;

void save(const Fields& fields, const std::optional<TableView>& table,
          const std::filesystem::path& path) {
  Model model;
  Model::for_each_field(model, [&]<class T>(const char* name, T& field) {
    if (!fields.contains(name)) return;
    if constexpr (std::same_as<T, std::vector<double>>) {
      const auto values = py::cast<Doubles>(fields[name]);
      field.assign(values.begin(), values.end());
    } else if constexpr (!std::same_as<T, std::vector<std::byte>>) {
      field = py::cast<T>(fields[name]);
    }
  });
  released([&] {
    if (table) model.table = StoredTable::copy_of(*table);
    save_model(model, path);
  });
}

// The arrays are views of the model, which lives as long as any of them.
Fields load(const std::filesystem::path& path) {
  auto owned = released([&] { return std::make_unique<Model>(load_model(path)); });
  const py::capsule owner(owned.get(), [](void* kept) { delete static_cast<Model*>(kept); });
  Fields fields;
  Model::for_each_field(*owned.release(), [&]<class T>(const char* name, const T& field) {
    if constexpr (Numbers<T>) {
      using Element =
          std::conditional_t<sizeof(field[0]) == 1, std::uint8_t, typename T::value_type>;
      fields[name] = py::array_t<Element>(std::ssize(field),
                                          reinterpret_cast<const Element*>(field.data()), owner);
    } else {
      fields[name] = field;
    }
  });
  return fields;
}

const Binder binder([](py::module_& module) {
  py::enum_<Method>(module, "Method")
      .value("pca", Method::pca)
      .value("pcoa", Method::pcoa)
      .value("regression", Method::regression);
  using enum ElementType;
  py::enum_<ElementType>(module, "ElementType")
      .value("float64", float64)
      .value("float32", float32)
      .value("int8", int8)
      .value("int16", int16)
      .value("int32", int32)
      .value("int64", int64)
      .value("uint8", uint8)
      .value("uint16", uint16)
      .value("uint32", uint32)
      .value("uint64", uint64);
  module.def("save_model", save, "fields"_a, "table"_a, "path"_a);
  module.def("load_model", load, "path"_a);
});

}  // namespace
}  // namespace ordinate::bindings
