#include <bit>
#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "io/table.hpp"
#include "matmul/problem/parts.hpp"
#include "support/driver.hpp"

namespace matmul {
namespace {

namespace io = warpbook::io;
using namespace warpbook::testing;
using nlohmann::json;

std::string mistake(const Input& input, std::vector<float> c) {
  return check(input, {std::move(c)}).value_or("none");
}

Input drawn(Shape shape) {
  lab::Random random(1);
  return random_matrices(random, shape);
}

float term(const Input& input, int row, int column, int p) {
  return input.a[row * input.shape.k + p] * input.b[p * input.shape.n + column];
}

struct Files {
  std::vector<std::string> command(const std::string& stage,
                                   std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"run", "matmul", stage, "--solutions", "--input", a, "--times", b});
    return more;
  }

  io::ScratchFolder scratch;
  std::string a = scratch / "a.csv";
  std::string b = scratch / "b.csv";
};

TEST_CASE("the checker names the first wrong element, and says what the error looks like") {
  const Input input{{.m = 2, .n = 2, .k = 3}, {1, 2, 3, 4, 5, 6}, {7, 8, 9, 10, 11, 12}};
  CHECK(mistake(input, {58, 64, 139, 154}) == "none");
  check_shows(mistake(input, {58, 139, 64, 154}), {"c[0][1] is 139, expected 64"});
  check_shows(mistake(input, {58, 64, 73, 0}), {"c[1][0]", "the first 2 of its 3 terms"});
  check_shows(mistake(input, {51, 64, 139, 154}), {"short by about one of its terms"});
  check_shows(mistake(input, {58, 64, 139, warpbook::kUnwritten<float>}), {"never written"});
  check_shows(mistake(input, {58, 64, 139, INFINITY}), {"c[1][1] is inf"});
  CHECK(mistake(input, {58, 64, 139}) == "c has 3 elements, expected 4");
}

TEST_CASE("the checker allows k roundings of the terms' magnitudes, even where the terms cancel") {
  const Input input{{.m = 1, .n = 1, .k = 4}, {1, 1, 1, 1}, {1, -1, 1, -1}};
  CHECK(mistake(input, {16 * 0x1p-24F}) == "none");
  CHECK(mistake(input, {-17 * 0x1p-24F}) != "none");
}

TEST_CASE("the checker accepts a long sum whose roundings all go one way") {
  constexpr int k = 100'000;
  const Input input{{.m = 1, .n = 1, .k = k}, std::vector(k, 0.1F), std::vector(k, 1.0F)};
  const Output output = reference(input);
  CHECK(std::abs(output.c[0] - 10'000) > 1);
  CHECK(mistake(input, output.c) == "none");
}

TEST_CASE("the checker rejects a product of operands that were rounded to TF32") {
  const Input input = drawn({.m = 32, .n = 32, .k = 32});
  Input rounded = input;
  for (float& value : rounded.a)
    value = std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + 0x1000) & ~0x1fffU);
  CHECK(mistake(input, reference(rounded).c) != "none");
}

TEST_CASE("the checker notices the loss of any one term, however long the sum") {
  const Input input = drawn({.m = 1, .n = 1, .k = 4096});
  const float sum = reference(input).c[0];
  CHECK(mistake(input, {sum}) == "none");
  int noticed = 0;
  for (int p = 0; p < input.shape.k; ++p)
    noticed += mistake(input, {sum - term(input, 0, 0, p)}) != "none" ? 1 : 0;
  CHECK(noticed == input.shape.k);
}

TEST_CASE("in a product that is checked by checksums, a row outside the sample is still guarded") {
  const Input input = drawn({.m = 200, .n = 180, .k = 4096});
  const Output right = reference(input);
  CHECK(checksums_agree(input, right, input.least_term / 20));
  CHECK(mistake(input, right.c) == "none");

  const auto changed = [&](float first, float second) {
    std::vector<float> c = right.c;
    c[5 * input.shape.n + 7] += first;
    c[5 * input.shape.n + 8] += second;
    return mistake(input, c);
  };
  check_shows(changed(0, -term(input, 5, 8, 1234)), {"c[5][8]"});
  check_shows(changed(0.25F, -0.25F), {"c[5][7]"});
  check_shows(changed(0, NAN), {"c[5][8]", "never written"});
}

// The expected values are NumPy's, for a = arange(37 * 35).reshape(37, 35) % 11 - 5 and
// b = arange(35 * 41).reshape(35, 41) % 13 - 6.
TEST_CASE_FIXTURE(Files, "every stage gives NumPy's product of ragged matrices in .npy files") {
  const auto write = [](const std::string& path, int rows, int columns, int period) {
    std::vector<float> values(static_cast<std::size_t>(rows) * columns);
    const int middle = period / 2;
    for (int i = 0; i < rows * columns; ++i) values[i] = static_cast<float>(i % period - middle);
    io::write_table<float>(path, values, columns);
  };
  write(a = scratch / "a.npy", 37, 35, 11);
  write(b = scratch / "b.npy", 35, 41, 13);
  for (const std::string& stage : kStages) {
    INFO(stage);
    const std::string path = scratch / (stage + ".npy");
    const json document = driver_json(command(stage, {"--output", path}));
    CHECK(document["result"]["norm"].get<double>() == doctest::Approx(1567.0833));
    const io::Table<float> c = io::read_table<float>(path, {});
    REQUIRE(c.rows == 37);
    REQUIRE(c.columns == 41);
    CHECK(c.values.front() == 99);
    CHECK(c.values[33 * 41 + 2] == 42);
    CHECK(c.values.back() == 0);
  }
}

TEST_CASE_FIXTURE(Files, "run shows a small product, writes CSV, and takes the chosen part of A") {
  io::write_file(a, "x,y,z\r\n1,2,3\r\n4,5,6\r\n");
  io::write_file(b, "7 8\n9 10\n11 12\n");
  const json document = driver_json(command("v4", {"--output", scratch / "c.csv"}));
  CHECK(document["result"]["product"] == json::parse("[[58, 64], [139, 154]]"));
  CHECK(io::read_text(scratch / "c.csv") == "58,64\n139,154\n");

  io::write_file(b, "0.5\n10\n");
  CHECK(driver_json(command("v4", {"--columns", "1,3", "--rows", "1"}))["result"]["product"] ==
        json::parse("[[30.5]]"));
}

TEST_CASE_FIXTURE(Files, "run says when a float cannot hold a value, and only then") {
  io::write_file(a, "0.1,16777216\n");
  io::write_file(b, "1\n1\n");
  CHECK_FALSE(contains(driver(command("v0")).output, "rounded"));
  io::write_file(b, "1\n16777217\n");
  check_shows(driver(command("v0")).output, {"b.csv: the stages", "16777217 to 16777216"});
  b = scratch / "b.npy";
  io::write_table<std::int32_t>(b, std::vector{1, 16777219}, 1);
  check_shows(driver(command("v0")).output, {"16777219 to 16777220"});
}

TEST_CASE_FIXTURE(Files, "a case's saved input can be run again") {
  const std::string saved = scratch / "saved.csv";
  check_ends(
      {"run", "matmul", "v0", "--solutions", "--case", "worked-example", "--save-input", saved}, 0,
      {"--times"});
  a = saved;
  b = scratch / "saved-b.csv";
  CHECK(driver_json(command("v0"))["result"]["product"] == json::parse("[[58, 64], [139, 154]]"));
  check_refused({"run", "matmul", "v0", "--case", "no-terms", "--save-input", saved},
                {"empty matrix"});
}

TEST_CASE_FIXTURE(Files, "bad input is refused with its cause") {
  const auto refused = [&](const char* of_a, const char* of_b,
                           const std::vector<std::string>& phrases) {
    io::write_file(a, of_a);
    io::write_file(b, of_b);
    check_refused(command("v0"), phrases);
  };
  refused("1,2,3\n4,5,6\n", "1\n2\n", {"do not agree", "a.csv is 2 x 3", "b.csv is 2 x 1"});
  refused("1\n2\n", "1,2\n3,4\n", {"do not agree", "the wrong way round"});
  refused("1,2\n", "", {"b.csv has no numbers"});
  refused("1,2\n", "3\n1e30\n", {"b.csv", "line 2"});
  refused("1,2\n3,nan\n", "1\n2\n", {"a.csv", "line 2"});
  check_refused({"run", "matmul", "v0", "--input", a}, {"two matrices", "--times"});
  check_refused({"run", "matmul", "v0", "--times", b}, {"two matrices", "--input"});
  check_refused({"run", "matmul", "v0", "--k", "0"}, {"--k"});
  check_refused({"run", "matmul", "v0", "--m", "40000", "--n", "40000"},
                {"C would be 40000 x 40000"});
  check_refused(command("v0", {"--m", "5"}), {"--m", "--input"});
}

}  // namespace
}  // namespace matmul
