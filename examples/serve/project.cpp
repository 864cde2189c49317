// Places the rows of standard input with a saved model: `python fit.py map.model | ./project
// map.model`.

#include <cstdio>
#include <iostream>
#include <iterator>
#include <ordinate/ordinate.hpp>
#include <sstream>
#include <vector>

int main(int count, char** arguments) try {
  if (count != 2) return 2;
  std::cin.peek();  // The model is there once fit.py has printed.
  const ordinate::Model model = ordinate::load_model(arguments[1]);
  std::vector<double> placed(model.eigenvalues.size());
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream numbers(line);
    const std::vector<double> row(std::istream_iterator<double>(numbers), {});
    ordinate::transform(model, row, placed);
    std::printf("C++ places it at");
    for (const double coordinate : placed) std::printf(" %.3f", coordinate);
    std::printf("\n");
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
