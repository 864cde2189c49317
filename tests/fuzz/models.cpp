// For libFuzzer: loads each input as a model file, with its checksum made right, and uses it.

#include <unistd.h>

#include <fstream>
#include <ordinate/ordinate.hpp>

#include "models/crc32.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const auto path =
      std::filesystem::temp_directory_path() / ("fuzzed" + std::to_string(getpid()));
  if (size < 4) return 0;
  ordinate::detail::Crc32 crc;
  crc.add(data, size - 4);
  const std::uint32_t checksum = crc.value();
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary)
      .write(data, size - 4)
      .write(reinterpret_cast<const char*>(&checksum), 4);
  try {
    const ordinate::Model model = ordinate::load_model(path);
    const ordinate::Index cols = !model.mean.empty() ? std::ssize(model.mean)
                                 : model.metric      ? model.table.cols
                                                     : std::ssize(model.squared_norms);
    if (cols > 10'000) return 0;  // A sparse table can be of any width.
    const std::vector<double> values(40 * cols, 0.5);
    for (const ordinate::Index rows : {1, 40}) {
      std::vector<double> out(rows * model.eigenvalues.size());
      ordinate::transform(model, ordinate::MatrixView::row_major(values.data(), rows, cols), out);
    }
    ordinate::inverse_transform(model, ordinate::MatrixView::row_major(values.data(), 1, 1));
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
