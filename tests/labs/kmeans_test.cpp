#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "io/table.hpp"
#include "kmeans/problem/parts.hpp"
#include "support/driver.hpp"
#include "support/task_regions.hpp"

namespace kmeans {
namespace {

namespace io = warpbook::io;
using namespace warpbook::testing;
using nlohmann::json;

Output answer_of(std::vector<float> centres, std::vector<int> labels, int iterations) {
  return {std::move(centres), std::move(labels), iterations};
}

json result_of(const std::string& stage, std::vector<std::string> options) {
  options.insert(options.begin(), {"run", "kmeans", stage, "--solutions"});
  const json document = driver_json(options);
  CHECK(document["correct"] == true);
  return document["result"];
}

// Writes some of a file's lines, counted from 0, to another.
void copy_lines(const std::string& from, const std::vector<int>& wanted, const std::string& to) {
  const std::string text = io::read_text(from);
  std::string chosen;
  for (const int index : wanted) chosen.append(io::split_lines(text)[index]).push_back('\n');
  io::write_file(to, chosen);
}

// The serial reference's labels are right beyond doubt on these inputs, so no rounding is forgiven.
void check_tuned_labels(const Input& input) {
  const io::ScratchFolder scratch;
  io::write_table<float>(scratch / "points.csv", input.points, input.d);
  io::write_table<float>(scratch / "centres.csv", input.centres, input.d);
  io::write_table<int>(scratch / "expected.csv", reference(input).labels, 1);
  result_of("tuned", {"--input", scratch / "points.csv", "--init", scratch / "centres.csv",
                      "--max-iterations", std::to_string(input.max_iterations), "--output",
                      scratch / "labels.csv"});
  CHECK(io::read_text(scratch / "labels.csv") == io::read_text(scratch / "expected.csv"));
}

// Whole numbers, in tight groups that lie far apart. Halves cannot tell a group's centres from each
// other, and floats measure within a group exactly, ties included.
Input tight_groups(Shape shape, int groups, int spread, int offset = 0) {
  lab::Random random(shape.d);
  const std::vector<float> middles =
      random.integers<float>(groups * shape.d, offset - spread, offset + spread);
  Input input{.d = shape.d, .max_iterations = shape.iterations};
  for (int slot = 0; slot < shape.n * shape.d; ++slot)
    input.points.push_back(middles[slot % middles.size()] + random.integer(-1, 1));
  input.centres.assign(input.points.begin(), input.points.begin() + shape.k * shape.d);
  return input;
}

TEST_CASE("every stage clusters the line in 12 iterations") {
  for (const std::string& stage : kStages) {
    INFO(stage);
    const json result = result_of(stage, {});
    CHECK(result["iterations"] == 12);
    CHECK(result["sizes"] == json{0, 5001, 4999});
    CHECK(result["centroids"] == json{{9383, 886}, {2501, 2501}, {7501, 7501}});
  }
}

TEST_CASE("tuned settles ties, and calls that are too close for halves, at every length of point") {
  for (const int d : {5, 32, 33, 64, 100, 128, 129, 256}) {
    INFO("d=", d);
    check_tuned_labels(tight_groups({.n = 75, .d = d, .k = 21, .iterations = 1}, 4, 20'000));
  }
  // More points than a block sums, and more close calls than the simulated card takes at once.
  check_tuned_labels(tight_groups({.n = 4200, .d = 6, .k = 9, .iterations = 1}, 3, 20'000));
}

TEST_CASE("tuned is not misled where every coordinate rounds in favour of the wrong centre") {
  // The last point is on centre 0 where both round down, and on centre 1 where both round up. Its
  // last coordinate puts it just nearer to centre 0.
  constexpr int kEach = 31, kD = 2 * kEach + 1;
  Input input{.d = kD, .points = std::vector<float>(4 * kD), .max_iterations = 1};
  const auto row = [&](int i) { return input.points.begin() + i * kD; };
  for (const int i : {0, 3}) std::fill_n(row(i), kEach, 1024.5f - 0x1p-6f);
  for (const int i : {1, 3}) std::fill_n(row(i) + kEach, kEach, 1024.5f + 0x1p-6f);
  row(0)[kD - 1] = row(3)[kD - 1] = 48;
  input.centres.assign(row(0), row(3));
  CHECK(reference(input).labels == std::vector{0, 1, 2, 0});
  check_tuned_labels(input);
}

TEST_CASE("tuned labels data that is offset, badly scaled or out of a half's range") {
  const Shape shape{.n = 90, .d = 8, .k = 12, .iterations = 1};
  Input input = tight_groups(shape, 3, 2);
  SUBCASE("far from the origin") { input = tight_groups(shape, 3, 2, 8'000'000); }
  SUBCASE("one centre is so far away that the others underflow") {
    for (float& value : input.points) value /= 1024;
    for (float& value : input.centres) value /= 1024;
    input.points[0] = input.centres[0] = 16'000'000;
  }
  SUBCASE("some points overflow, and then draw centres out of range") {
    for (int i = shape.k; i < shape.n; i += 5) input.points[i * shape.d + i % 3] = 300.f * i;
    check_tuned_labels(input);
    input.max_iterations = 3;
  }
  SUBCASE("a centre that has left the range would be the nearest if it were at the edge") {
    input = {.d = 5,
             .points = {0, 0, 0, 0, 0, 100, 0, 0, 0, 0, 10'000, 0, 0, 0, 0},
             .centres = {0, 0, 0, 0, 0, 1, 0, 0, 0, 0},
             .max_iterations = 2};
  }
  SUBCASE("the starting centres coincide, and so say nothing of the scale") {
    input = tight_groups(shape, 3, 100);
    std::ranges::fill(input.centres, 0);
    input.max_iterations = 2;
  }
  check_tuned_labels(input);
}

TEST_CASE("a task done alone gives right answers, and moves the count that the handout names") {
  const io::ScratchFolder scratch;
  const auto check_task = [&](const std::string& stage, int task, const std::string& on_case,
                              int status, const std::vector<std::string>& phrases) {
    INFO(stage, ", task ", task);
    io::write_file(scratch / "stage.cu", lab::with_one_task_done("kmeans", stage, task));
    check_ends({"check", "kmeans", stage, "--file", scratch / "stage.cu", "--case", on_case,
                "--backend", "sim"},
               status, phrases);
  };
  check_task("v3_shared", 0, "profile", 0, {"goal met: global_load_bytes"});
  check_task("v3_shared", 1, "profile", 1, {"goal-missed", "do not come from shared memory"});
  check_task("v3_shared", 1, "narrow", 0, {"goal met: global_atomics"});
  // A thread adds a table of 12 entries for its 8 points.
  check_task("v4_optimized", 2, "narrow", 1, {"goal-missed", "per point and iteration is 1.5"});
}

TEST_CASE("the checker points at the first thing that is wrong") {
  const Input problem{
      .d = 1, .points = {0, 2, 10, 12}, .centres = {0, 12, 99}, .max_iterations = 9};
  const auto mistake = [&](const Output& answer) {
    return check(problem, answer).value_or("none");
  };
  const float nan = std::numeric_limits<float>::quiet_NaN();
  CHECK(mistake(answer_of({1, 11, 99}, {0, 0, 1, 1}, 2)) == "none");
  CHECK(mistake(answer_of({1, 11, 99}, {0, 0, 1, 1}, 1)) ==
        "the stage returned 1 iterations, expected 2 (n=4, d=1, k=3)");
  CHECK(mistake(answer_of({1, 11, 99}, {0, 0, 1, 1}, 3)) ==
        "the stage returned 3 iterations, expected 2 (n=4, d=1, k=3)");
  CHECK(mistake(answer_of({1, 11, 99}, {0, 1, 1, 1}, 2)) ==
        "labels[1] is 1, expected 0: the point is 9 from centre 1, and only 1 from centre 0 (n=4, "
        "d=1, k=3)");
  CHECK(contains(mistake(answer_of({1, 11, 99}, {0, 0, 1, warpbook::kUnwritten<int>}, 2)),
                 "never written"));
  CHECK(contains(mistake(answer_of({1, 11.001, 99}, {0, 0, 1, 1}, 2)),
                 "centres[1][0] is 11.001, expected 11"));
  CHECK(contains(mistake(answer_of({nan, 11, 99}, {0, 0, 1, 1}, 2)), "centres[0][0] is nan"));
  CHECK(contains(mistake(answer_of({1, 11, 0}, {0, 0, 1, 1}, 2)), "keeps its centre"));
}

TEST_CASE("a tie must go to the lower centre where arithmetic is exact, and may not elsewhere") {
  Input setup{.d = 1, .points = {0, 1, 2}, .centres = {0, 2}, .max_iterations = 1};
  const Output upper = answer_of({0, 1.5}, {0, 1, 1}, 1);
  CHECK_FALSE(check(setup, upper));
  CHECK_FALSE(iterations_if_clear(setup));
  setup.exact = true;
  CHECK(check(setup, upper) ==
        "labels[1] is 1, expected 0: those centres are equally near, and a tie goes to the lower "
        "(n=3, d=1, k=2)");
}

TEST_CASE("on data full of ties the checker accepts float arithmetic, but no unsettled labels") {
  lab::Random random(7);
  for (int trial = 0; trial < 200; ++trial) {
    Input setup{.d = static_cast<int>(random.integer(1, 3)), .max_iterations = 100};
    for (int i = 0; i < 60 * setup.d; ++i) setup.points.push_back(0.1f * random.integer(0, 6));
    setup.centres.assign(setup.points.begin(), setup.points.begin() + 4 * setup.d);
    const Input problem = setup;
    INFO("trial ", trial);
    CHECK(check(problem, reference(problem)).value_or("").empty());

    // Everything in cluster 0, at its true mean: consistent, but not where Lloyd's algorithm ends.
    Input one_cluster = setup;
    one_cluster.centres.resize(setup.d);
    const Output mean = reference(one_cluster);
    std::ranges::copy(mean.centres, setup.centres.begin());
    CHECK(check(problem, answer_of(setup.centres, std::vector(60, 0), 5)));
  }
}

TEST_CASE("run writes labels, and seeds its own centres the same way each time") {
  const io::ScratchFolder scratch;
  io::write_file(scratch / "points.csv", "x,y\n0,0\n0,2\n100,0\n100,2\n");
  const std::vector<std::string> options{"--input",  scratch / "points.csv", "--clusters", "2",
                                         "--output", scratch / "labels.csv"};
  const json result = result_of("v2", options);
  CHECK(result["inertia"] == 4);
  CHECK(result == result_of("v2", options));
  const std::string labels = io::read_text(scratch / "labels.csv");
  CHECK((labels == "0\n0\n1\n1\n" || labels == "1\n1\n0\n0\n"));
}

TEST_CASE("bad input is refused with its cause") {
  const io::ScratchFolder scratch;
  const std::string file = scratch / "points.csv";
  const auto refused = [&](const char* content, std::vector<std::string> options,
                           const std::vector<std::string>& phrases) {
    io::write_file(file, content);
    options.insert(options.begin(), {"run", "kmeans", "v0", "--input", file});
    check_refused(options, phrases);
  };
  refused("1,2\n3,4\n", {"--clusters", "3"}, {"3 clusters of 2 points"});
  refused("1,2\n3,4\n", {"--clusters", "two"}, {"--clusters", "'two'"});
  refused("1,2\n3,4\n", {"--tolerance", "nan"}, {"--tolerance"});
  refused("1,2\n3,4\n", {"--colours"}, {"--colours"});
  refused("1,2\n3,4\n", {"--output", file}, {"would replace the input"});
  refused("1,2\n3,4\n5,NaN\n7,8\n", {}, {"line 3", "NaN"});
  refused("1,2\n3,4\n5\n7,8\n", {}, {"line 3"});
  refused("1,2\n3,4\n5,1e30\n", {}, {"line 3", "1e30"});
  refused("", {}, {"no rows"});
  io::write_file(scratch / "centres.csv", "1,2,3\n");
  refused("1,2\n3,4\n", {"--init", scratch / "centres.csv"}, {"3 coordinates", "have 2"});
  check_refused({"run", "kmeans", "v0", "--input", scratch / "absent.csv"},
                {"absent.csv", "No such file"});
}

TEST_SUITE("data") {
  TEST_CASE("every stage gives the known clusters of iris and of the handwritten digits") {
    const io::ScratchFolder scratch;
    const std::string iris = data_file("iris.csv");
    const std::string digits = data_file("optdigits-test.csv");
    copy_lines(iris, {1, 51, 101}, scratch / "iris");
    copy_lines(digits, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, scratch / "digits");
    for (const std::string& stage : kStages) {
      INFO(stage);
      json result =
          result_of(stage, {"--input", iris, "--columns", "1-4", "--init", scratch / "iris"});
      CHECK(result["inertia"].get<double>() == doctest::Approx(78.851441).epsilon(1e-6));
      CHECK(result["sizes"] == json{50, 62, 38});
      result =
          result_of(stage, {"--input", digits, "--columns", "1-64", "--init", scratch / "digits"});
      CHECK(result["inertia"].get<double>() == doctest::Approx(1167859.384).epsilon(1e-8));
    }
  }
}

}  // namespace
}  // namespace kmeans
