// The format is in docs/models.md.

#include <algorithm>
#include <bit>
#include <fstream>
#include <type_traits>
#include <utility>

#include "models/consistency.hpp"
#include "models/crc32.hpp"
#include "ordinate/draft.hpp"
#include "ordinate/host.hpp"
#include "system/file_errors.hpp"
#include "system/message.hpp"

namespace ordinate {
namespace {

namespace fs = std::filesystem;
using detail::refuse;
using Word = std::int64_t;

static_assert(std::endian::native == std::endian::little && sizeof(Index) == sizeof(Word));

constexpr std::string_view signature =
    "\x89ORD\r\n\x1a\n";  // As PNG's, it shows a transfer as text.
constexpr Word format = 2;
constexpr Word checksum_bytes = 4;

// How many values each kind of choice has. The file holds their numbers, so new ones go last.
constexpr Word choices(bool /*kind*/) { return 2; }
constexpr Word choices(Method /*kind*/) { return static_cast<Word>(Method::regression) + 1; }
constexpr Word choices(ElementType /*kind*/) { return static_cast<Word>(ElementType::uint64) + 1; }
constexpr Word choices(Missing /*kind*/) { return static_cast<Word>(Missing::iterative) + 1; }
constexpr Word choices(Correction /*kind*/) { return static_cast<Word>(Correction::cailliez) + 1; }
constexpr Word choices(Similarity /*kind*/) { return static_cast<Word>(Similarity::percent) + 1; }
constexpr Word choices(Metric /*kind*/) { return std::ssize(metrics); }

template <class T>
concept Choice = std::is_enum_v<T> || std::same_as<T, bool>;

class Writer {
 public:
  explicit Writer(const fs::path& path) : file_(path, std::ios::binary) {
    bytes(signature.data(), signature.size());
    put(format);
  }

  template <class T>
  void field(std::string_view name, const T& value) {
    if constexpr (requires { value.empty(); }) {
      if (value.empty()) return;
    }
    put(name);
    put(value);
  }
  void field(std::string_view name, const std::optional<Metric>& value) {
    if (value) field(name, *value);
  }

  /// Returns whether all was written.
  bool finish() {
    const std::uint32_t checksum = crc_.value();
    bytes(&checksum, checksum_bytes);
    file_.close();
    return !file_.fail();
  }

 private:
  void bytes(const void* data, std::size_t count) {
    crc_.add(data, count);
    file_.write(static_cast<const char*>(data), static_cast<std::streamsize>(count));
  }

  template <class T>
  void put(const T& value) {
    if constexpr (Choice<T>) {
      put(static_cast<Word>(value));
    } else if constexpr (std::is_arithmetic_v<T>) {
      bytes(&value, sizeof value);
    } else if constexpr (std::same_as<T, std::vector<std::string>>) {
      put(std::ssize(value));
      for (const std::string& text : value) put(text);
    } else {
      put(std::ssize(value));
      bytes(value.data(), value.size() * sizeof(value[0]));
    }
  }

  std::ofstream file_;
  detail::Crc32 crc_;
};

// No count is trusted beyond the bytes that are left, so a small file cannot fill the memory.
class Reader {
 public:
  explicit Reader(const fs::path& path)
      : name_(detail::name_of(path)),
        left_(static_cast<Word>(fs::file_size(path)) - checksum_bytes),
        file_(path, std::ios::binary) {
    if (!file_) detail::fail_on_file("cannot read", path);
    std::string start(signature.size(), ' ');
    if (left_ >= std::ssize(start)) bytes(start.data(), std::ssize(start));
    if (start != signature) refuse(name_, " is not a model file of ordinate");
    Word version = 0;
    get(version);
    if (version > format) {
      refuse(name_, " has format ", version, ", and this ordinate reads up to ", format,
             ": install a newer one");
    }
    if (version < 1) fail("it names no format");
    require_memory(static_cast<double>(left_), "the model", "load it on a larger machine");
  }

  template <class T>
  void field(std::string_view name, T& value) {
    if (next_field_.empty() && left_ > 0) get(next_field_);
    if (next_field_ != name) return;
    next_field_.clear();
    get(value);
  }

  void finish() {
    if (left_ > 0 || !next_field_.empty()) fail("it has bytes that belong to no field");
    std::uint32_t checksum = 0;
    file_.read(reinterpret_cast<char*>(&checksum), checksum_bytes);
    if (!file_ || checksum != crc_.value()) fail("its checksum does not match");
  }

  [[noreturn]] void fail(std::string_view problem) const {
    refuse(name_, " is damaged: ", problem);
  }

 private:
  void bytes(void* data, Word count) {
    if (count > left_ || !file_.read(static_cast<char*>(data), count)) fail("it ends too soon");
    crc_.add(data, count);
    left_ -= count;
  }

  Word count_of(Word bytes_each) {
    Word count = 0;
    get(count);
    if (count < 0 || count > left_ / bytes_each) fail("it ends too soon");
    return count;
  }

  template <class T>
  void get(T& value) {
    if constexpr (Choice<T>) {
      Word number = 0;
      get(number);
      if (number < 0 || number >= choices(value)) fail("an option has no such value");
      value = static_cast<T>(number);
    } else if constexpr (std::is_arithmetic_v<T>) {
      bytes(&value, sizeof value);
    } else if constexpr (std::same_as<T, std::optional<Metric>>) {
      get(value.emplace());
    } else if constexpr (std::same_as<T, std::vector<std::string>>) {
      for (Word count = count_of(sizeof(Word)); count > 0; --count) get(value.emplace_back());
    } else {
      constexpr Word each = sizeof(value[0]);
      value.resize(count_of(each));
      bytes(value.data(), std::ssize(value) * each);
    }
  }

  std::string name_;
  Word left_;
  std::ifstream file_;
  detail::Crc32 crc_;
  std::string next_field_;
};

}  // namespace

void save_model(const Model& model, const fs::path& path) {
  if (const char* field = detail::inconsistent_field(model)) {
    refuse("the model cannot be saved: its field ", field, " does not agree with the others");
  }
  Draft draft(path);
  Writer writer(draft.path());
  Model::for_each_field(model,
                        [&](const char* name, const auto& value) { writer.field(name, value); });
  if (!writer.finish()) detail::fail_on_file("cannot write", path);
  draft.commit();
}

Model load_model(const fs::path& path) {
  Reader reader(path);
  Model model;
  Model::for_each_field(model, [&](const char* name, auto& value) { reader.field(name, value); });
  reader.finish();
  if (const char* field = detail::inconsistent_field(model)) {
    reader.fail(detail::message("its field ", field, " does not agree with the others"));
  }
  return model;
}

}  // namespace ordinate
