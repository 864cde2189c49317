#include <Eigen/SparseCore>
#include <fstream>
#include <random>

#include "support/jobs.hpp"

namespace {

namespace fs = std::filesystem;
using ordinate::Metric;

class Folder {
 public:
  Folder() { fs::create_directory(path_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] fs::path file() const { return path_ / u8"mod\u00e8le"; }
  [[nodiscard]] auto count() const { return std::ranges::distance(fs::directory_iterator(path_)); }
  [[nodiscard]] ordinate::Model reloaded(const auto& saved) const {
    ordinate::save_model(saved, file());
    return ordinate::load_model(file());
  }

 private:
  fs::path path_ = fs::temp_directory_path() / std::to_string(std::random_device()());
};

std::vector<double> placed(const auto& model, const auto& rows) {
  std::vector<double> out(rows.rows() * model.eigenvalues.size());
  ordinate::transform(model, rows, out);
  return out;
}

TEST_CASE("a loaded model gives the fit's bits") {
  const Folder folder;
  const Eigen::MatrixXd table = Eigen::MatrixXd::Random(50, 7).cwiseAbs();
  const Eigen::VectorXd weights = Eigen::VectorXd::LinSpaced(7, 1, 2);
  const auto components = ordinate::pca(table, {.n_components = 3, .column_weights = weights});
  ordinate::Model model = ordinate::model_of(components);
  model.columns.names = {"a", "b", "c", "d", "e", "f", ""};
  model = folder.reloaded(model);
  CHECK(model.columns.names.at(5) == "f");
  CHECK(placed(model, table) == placed(components, table));
  CHECK(ordinate::inverse_transform(model, components.coordinates)(4, 5) ==
        ordinate::inverse_transform(components, components.coordinates)(4, 5));

  const Eigen::MatrixXd d = manhattan(table);
  const auto map =
      ordinate::pcoa(ordinate::DistanceView::square(d),
                     {.n_components = 3, .correction = ordinate::Correction::cailliez});
  CHECK(placed(folder.reloaded(map), d) == placed(map, d));

  const Eigen::SparseMatrix<double> sparse = table.sparseView();
  for (const ordinate::TableView& view :
       {ordinate::TableView(table), ordinate::TableView(sparse)}) {
    model = folder.reloaded(ordinate::model_of(map, view, Metric::cityblock));
    CHECK(placed(model, table.topRows(2))[4] == near(map.coordinates(1, 1), 1e-8));
  }
  const auto linear = ordinate::linear_pcoa(table, Metric::hellinger, {.n_components = 3});
  model = folder.reloaded(linear);
  CHECK(model.coordinates.empty());
  CHECK(placed(model, table)[4] == near(linear.coordinates(1, 1)));
  CHECK(folder.count() == 1);
}

TEST_CASE("a model that does not hold together is not saved, and the old file stays") {
  const Folder folder;
  const Eigen::MatrixXd table = Eigen::MatrixXd::Random(9, 3);
  ordinate::Model model = folder.reloaded(ordinate::pca(table));
  model.columns.names = {"one too", "few"};
  CHECK_THROWS_WITH(ordinate::save_model(model, folder.file()), doctest::Contains("columns"));
  CHECK(ordinate::load_model(folder.file()).columns.names.empty());
  CHECK(folder.count() == 1);
  CHECK_THROWS_AS(ordinate::load_model(folder.file() += "?"), fs::filesystem_error);
}

TEST_CASE("every cut and every changed byte is noticed") {
  const Folder folder;
  const Eigen::MatrixXd table = Eigen::MatrixXd::Random(9, 2);
  ordinate::save_model(ordinate::pca(table), folder.file());
  std::string whole(fs::file_size(folder.file()), ' ');
  std::ifstream(folder.file(), std::ios::binary).read(whole.data(), std::ssize(whole));
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    ++changed[at];
    for (const std::string& bytes : {changed, whole.substr(0, at)}) {
      std::ofstream(folder.file(), std::ios::binary) << bytes;
      CHECK_THROWS_AS(ordinate::load_model(folder.file()), std::invalid_argument);
    }
  }
}

// The second row of the table that they were fitted to, and where R's prcomp and cmdscale put it.
TEST_CASE("files of format 1 from Python") {
  const Eigen::RowVectorXd row{{3, 8, 1, 5, 0}};
  const ordinate::Model components = ordinate::load_model(STORED_MODELS "/pca_centred.model");
  CHECK(std::abs(placed(components, row)[0]) == near(3.9614346941060, 1e-9));
  const ordinate::Model map = ordinate::load_model(STORED_MODELS "/pcoa_cityblock.model");
  CHECK(std::abs(placed(map, row)[0]) == near(6.5767125381624, 1e-9));
}

}  // namespace
