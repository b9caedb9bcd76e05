#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "floyd/problem/parts.hpp"
#include "io/files.hpp"
#include "lab/build.hpp"
#include "support/driver.hpp"

namespace floyd {
namespace {

using namespace warpbook::testing;
using nlohmann::json;
using Matrix = std::vector<std::vector<double>>;

constexpr float kFar = kNoPath;

// What the checker says when the reference's first row is replaced.
std::string with_first_row(const Input& problem, std::vector<float> distances,
                           std::vector<int> predecessors) {
  const Output rest = reference(problem);
  const std::size_t n = distances.size();
  distances.insert(distances.end(), rest.distances.begin() + n, rest.distances.end());
  predecessors.insert(predecessors.end(), rest.predecessors.begin() + n, rest.predecessors.end());
  return check(problem, {distances, predecessors, true}).value_or("none");
}

std::vector<std::string> run_on(const std::string& stage, const std::filesystem::path& input,
                                std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"run", "floyd", stage, "--solutions", "--input", input});
  return options;
}

Matrix read_csv(const std::filesystem::path& path) {
  const std::string text = io::read_text(path);
  Matrix rows;
  for (const std::string_view line : io::split_lines(text)) {
    std::istringstream cells{std::string(line)};
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(std::stod(cell));
  }
  return rows;
}

TEST_CASE("the checker takes any shortest path, and points at the first wrong element") {
  // Two ways of length 3 lead from 0 to 3, beside an edge of 9. Nothing leads to 4.
  const Input problem =
      input_of({count_from_one(5), {{0, 1, 1}, {0, 2, 2}, {1, 3, 2}, {2, 3, 1}, {0, 3, 9}}});
  const auto by_distances = [&](const std::vector<float>& row) {
    return with_first_row(problem, row, {-1, 0, 0, 1, -1});
  };
  const auto by_predecessors = [&](const std::vector<int>& row) {
    return with_first_row(problem, {0, 1, 2, 3, kFar}, row);
  };
  CHECK(by_predecessors({-1, 0, 0, 1, -1}) == "none");
  CHECK(by_predecessors({-1, 0, 0, 2, -1}) == "none");
  CHECK(by_distances({0, 1, 2, 2, kFar}) == "distances[0][3] is 2, expected 3");
  CHECK(by_distances({0, 1, 2, kFar, kFar}) == "distances[0][3] is inf, expected 3");
  CHECK(by_distances({0, 1, 2, 3, 7}) == "distances[0][4] is 7, expected inf");
  CHECK(contains(by_distances({0, NAN, 2, 3, kFar}), "distances[0][1] is nan (was it never"));
  CHECK(with_first_row(problem, {0, 1, 2, 9, kFar}, {-1, 0, 0, 0, -1}) ==
        "distances[0][3] is 9, expected 3");
  CHECK(contains(by_predecessors({-1, 0, 0, 0, -1}), "by this one the length is 9, not 3"));
  CHECK(contains(by_predecessors({-1, 2, 0, 1, -1}), "is 2, expected a vertex with an edge to 1"));
  CHECK(contains(by_predecessors({-1, 0, 0, 3, -1}), "is 3, expected a vertex with an edge to 3"));
  CHECK(contains(by_predecessors({-1, 0, 0, 5, -1}), "is 5, expected a vertex with an edge to 3"));
  CHECK(contains(by_predecessors({0, 0, 0, 1, -1}), "this is the source"));
  CHECK(contains(by_predecessors({-1, 0, 0, 1, 0}), "there is no path"));
  CHECK(contains(by_predecessors({-1, 0, 0, warpbook::kUnwritten<int>, -1}), "never written"));
}

TEST_CASE("a cycle of weight 0 cannot vouch for its own distances or predecessors") {
  const Input problem = input_of({count_from_one(3), {{0, 1, 5}, {1, 2, 0}, {2, 1, 0}}});
  CHECK(with_first_row(problem, {0, 5, 5}, {-1, 0, 1}) == "none");
  CHECK(contains(with_first_row(problem, {0, 5, 5}, {-1, 2, 1}), "never back to 0: 1 <- 2 <- 1"));
  CHECK(with_first_row(problem, {0, 4, 4}, {-1, 2, 1}) == "distances[0][1] is 4, expected 5");
}

TEST_CASE("a negative cycle has to be reported, and nothing else may be") {
  const auto says = [](float back, bool solved) {
    const Input problem = input_of({count_from_one(2), {{0, 1, 3}, {1, 0, back}}});
    return check(problem, {{0, 3, back, 0}, {-1, 0, 1, -1}, solved}).value_or("none");
  };
  CHECK(says(-3, true) == "none");
  CHECK(says(-4, false) == "none");
  CHECK(contains(says(-3, false), "has no negative cycle"));
  CHECK(contains(says(-4, true), "the cycle 0 -> 1 -> 0 has a negative weight"));
  // One unit in the last place is within rounding.
  CHECK(says(std::nextafter(-3.f, -4.f), true) == "none");
  CHECK(says(std::nextafter(-3.f, 0.f), false) == "none");
}

TEST_CASE("rounding is forgiven for fractions, and not for whole numbers") {
  const Input fractions = input_of({count_from_one(3), {{0, 1, 0.1f}, {1, 2, 0.2f}}});
  CHECK(with_first_row(fractions, {0, 0.1f, 0.3000001f}, {-1, 0, 1}) == "none");
  CHECK(contains(with_first_row(fractions, {0, 0.1f, 0.30001f}, {-1, 0, 1}), "expected 0.3"));
  const Input whole = input_of({count_from_one(3), {{0, 1, 8e6}, {1, 2, 8e6}}});
  CHECK(contains(with_first_row(whole, {0, 8e6, 16000001}, {-1, 0, 1}), "expected 16000000"));
}

TEST_CASE("the checker accepts the reference on awkward fractions") {
  lab::Random random(lab::kDefaultSeed);
  for (int trial = 0; trial < 400; ++trial) {
    Graph graph = draw(random, {.n = 24, .out_degree = 3, .least_weight = 0, .most_weight = 3});
    const std::vector<float> heights = random.integers<float>(24, 0, trial % 2 * 9);
    const float scale = trial % 4 < 2 ? 0.1f : kMaxWeight / 13;
    for (Edge& edge : graph.edges)
      edge.weight = (edge.weight + heights[edge.from] - heights[edge.to]) * scale;
    const Input problem = input_of(graph);
    INFO("trial ", trial);
    CHECK(check(problem, reference(problem)).value_or("none") == "none");
  }
}

TEST_CASE("run answers in the file's own vertex numbers") {
  const io::ScratchFolder scratch;
  const auto graph = scratch / "graph.txt";
  io::write_file(graph, "# from to weight\n700 30 -1\n5 700 4\n5 30 3.5\n");
  const json result = driver_json(
      run_on("v4", graph, {"--path", "5", "30", "--output", scratch / "out.csv"}))["result"];
  CHECK(result["path"] == json{5, 700, 30});
  CHECK(result["path_length"] == 3);
  CHECK(result["sum"] == 6);
  CHECK(result["max"] == 4);
  CHECK(result["unreachable_pairs"] == 3);
  CHECK(result["vertex_numbers"] == json{5, 30, 700});
  CHECK(io::read_text(scratch / "out.csv") == "0,3,4\ninf,0,inf\ninf,-1,0\n");

  check_ends(run_on("v4", graph, {"--path", "30", "5"}), 0, {"no path from 30 to 5"});
  check_refused(run_on("v4", graph, {"--path", "5", "6"}), {"no vertex 6", "from 5 to 700"});
}

TEST_CASE("on fractions every stage rounds exactly as the serial algorithm does") {
  lab::Random random(lab::kDefaultSeed);
  Graph graph = draw(random, {.n = 70, .out_degree = 3, .least_weight = 0, .most_weight = 9});
  for (Edge& edge : graph.edges) edge.weight /= 7;
  const Input problem = input_of(graph);
  const lab::Answer serial = reference(problem);
  for (int index = 0; index < std::ssize(kStages); ++index) {
    const lab::StageFile file =
        lab::stage_file(lab::find_lab(lab::all_labs(), "floyd"), index, lab::Tree::solutions);
    INFO(file.source);
    CHECK(lab::simulate_stage(lab::built_program(file), problem).answer == serial);
  }
}

auto tuned_answer(const Input& problem) {
  const lab::StageFile file = lab::tuned_file(lab::find_lab(lab::all_labs(), "floyd"));
  return lab::simulate_stage(lab::built_program(file), problem).answer;
}

TEST_CASE("tuned rounds as the serial algorithm does, with negative weights and without") {
  lab::Random random(lab::kDefaultSeed);
  for (const int most_height : {0, 9}) {
    Graph graph = draw(random, {.n = 140, .out_degree = 4, .least_weight = 1, .most_weight = 9});
    const std::vector<float> heights = random.integers<float>(140, 0, most_height);
    for (Edge& edge : graph.edges)
      edge.weight = (edge.weight + heights[edge.from] - heights[edge.to]) / 7;
    const Input problem = input_of(graph);
    INFO("heights up to ", most_height);
    CHECK(tuned_answer(problem) == lab::Answer(reference(problem)));
  }
}

TEST_CASE("tuned keeps the first path where a shorter one is lost in rounding") {
  // From 1, the ways through 2 are the shortest. From 3, a float cannot tell them from the others.
  const Input problem =
      input_of({count_from_one(6),
                {{3, 1, 1e9}, {1, 0, 3}, {0, 4, 3}, {1, 5, 6}, {1, 2, 1}, {2, 4, 1}, {2, 5, 1}}});
  const Output serial = reference(problem);
  CHECK(serial.predecessors[1 * 6 + 4] == 2);
  CHECK(serial.predecessors[3 * 6 + 4] == 0);
  CHECK(serial.predecessors[3 * 6 + 5] == 1);
  CHECK(tuned_answer(problem) == lab::Answer(serial));
}

TEST_CASE("run names a negative cycle, and writes no distances") {
  const io::ScratchFolder scratch;
  const auto graph = scratch / "graph.txt";
  io::write_file(graph, "1 20 5\n20 30 1\n30 40 1\n40 20 -3\n");
  const json result = driver_json(run_on("v4", graph))["result"];
  CHECK(result["negative_cycle"] == json{20, 30, 40, 20});
  CHECK_FALSE(result.contains("sum"));
  check_refused(run_on("v4", graph, {"--output", scratch / "out.csv"}), {"negative cycle"});
  CHECK_FALSE(std::filesystem::exists(scratch / "out.csv"));
}

TEST_SUITE("data") {
  TEST_CASE("every stage finds the known distances and 5-median cost of pmed1") {
    const io::ScratchFolder scratch;
    for (const std::string& stage : kStages) {
      INFO(stage);
      const json result = driver_json(
          run_on(stage, data_file("pmed1.gr"), {"--output", scratch / "out.csv"}))["result"];
      CHECK(result["sum"] == 1412252);
      CHECK(result["max"] == 299);
      double cost = 0;
      for (const std::vector<double>& row : read_csv(scratch / "out.csv"))
        cost += std::min({row.at(6), row.at(12), row.at(64), row.at(90), row.at(98)});
      CHECK(cost == 5819);
    }
  }

  TEST_CASE("every stage finds the published distances of the LDBC graph") {
    const io::ScratchFolder scratch;
    for (const std::string& stage : kStages) {
      driver_json(
          run_on(stage, data_file("ldbc-example-directed.e"), {"--output", scratch / "out.csv"}));
      const std::vector<double> found = read_csv(scratch / "out.csv").at(0);
      std::istringstream published(io::read_text(data_file("ldbc-example-directed-SSSP.txt")));
      std::size_t vertex = 0;
      for (std::string text; published >> vertex >> text;) {
        INFO(stage, ", vertex ", vertex);
        const double distance = found.at(vertex - 1);
        CHECK((distance == std::stod(text) || std::abs(distance - std::stod(text)) < 1e-6));
      }
      CHECK(vertex == 10);
    }
  }
}

}  // namespace
}  // namespace floyd
