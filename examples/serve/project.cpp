// Places objects on a map that fit.py saved: `python fit.py model.bin | ./project model.bin`.

#include <cstdio>
#include <fstream>
#include <iostream>
#include <ordinate/ordinate.hpp>
#include <vector>

namespace {

std::vector<double> read_doubles(std::istream& file, std::size_t count) {
  std::vector<double> values(count);
  file.read(reinterpret_cast<char*>(values.data()), std::ssize(values) * sizeof(double));
  return values;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  std::cin.peek();  // The model is complete once fit.py has printed.
  std::ifstream file;
  file.exceptions(std::ios::failbit);
  file.open(arguments[1], std::ios::binary);
  const auto heading = read_doubles(file, 3);
  const auto n = static_cast<std::size_t>(heading[0]);
  const auto k = static_cast<std::size_t>(heading[1]);
  const auto eigenvalues = read_doubles(file, k);
  const auto squared_norms = read_doubles(file, n);
  const auto coordinates = read_doubles(file, n * k);
  const ordinate::PcoaModel model{.coordinates = coordinates,
                                  .eigenvalues = eigenvalues,
                                  .squared_norms = squared_norms,
                                  .correction = ordinate::Correction::lingoes,
                                  .correction_constant = heading[2]};

  std::vector<double> distances(n);
  std::vector<double> placed(k);
  for (;;) {
    for (double& distance : distances) std::cin >> distance;
    if (!std::cin) return 0;
    ordinate::transform(model, distances, placed);  // It allocates nothing.
    std::printf("C++ places it at");
    for (const double coordinate : placed) std::printf(" %.3f", coordinate);
    std::printf("\n");
  }
}
