#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "io/table.hpp"
#include "scan/problem/parts.hpp"
#include "support/driver.hpp"
#include "toolchain/installation.hpp"

namespace scan {
namespace {

namespace io = warpbook::io;
using namespace warpbook::testing;

std::string mistake(std::vector<unsigned> values, std::vector<unsigned> sums) {
  return check({std::move(values)}, {std::move(sums)}).value_or("none");
}

nlohmann::json result_of(const std::string& stage, std::vector<std::string> options) {
  options.insert(options.begin(), {"run", "scan", stage, "--solutions"});
  const nlohmann::json document = driver_json(options);
  CHECK(document["correct"] == true);
  return document["result"];
}

struct Files {
  std::string scanned(const std::string& stage, const std::string& text,
                      std::vector<std::string> options = {}) const {
    io::write_file(input, text);
    options.insert(options.end(), {"--input", input, "--output", output});
    result_of(stage, options);
    return io::read_text(output);
  }

  io::ScratchFolder scratch;
  std::string input = scratch / "in.csv";
  std::string output = scratch / "out.csv";
};

TEST_CASE_FIXTURE(Files, "every stage turns 1 to n into the triangular numbers") {
  std::string expected;
  for (int k = 1; k <= 17'001; ++k) expected += fmt::format("{}\n", k * (k + 1) / 2);
  for (const std::string& stage : kStages) {
    INFO(stage);
    CHECK(result_of(stage, {"--count", "17001", "--output", output})["last_sum"] == 144'525'501);
    CHECK((io::read_text(output) == expected));
  }
}

// The expected values are those of numpy.cumsum with dtype=int32.
TEST_CASE_FIXTURE(Files, "signed sums wrap around, and run says where they first do") {
  CHECK(scanned("v4", "-5\n2147483647\n10\n-2147483648\n-9\n") ==
        "-5\n2147483642\n-2147483644\n4\n-5\n");
  check_ends({"run", "scan", "v0", "--input", input}, 0,
             {"the first 3 values add up to 2147483652", "wraps around"});
}

TEST_CASE_FIXTURE(Files, "run scans a row, a chosen column, an empty file or an .npy") {
  CHECK(scanned("v4", "3 1 4 1 5\n") == "3\n4\n8\n9\n14\n");
  CHECK(scanned("v4", "paid,owed\r\n7,20\r\n300,-4000\r\n", {"--columns", "2"}) == "20\n-3980\n");
  CHECK(scanned("v4", "").empty());
  io::write_table<std::int32_t>(scratch / "in.npy", std::vector{2, -7, 1}, 1);
  result_of("v4", {"--input", scratch / "in.npy", "--output", scratch / "sums.npy"});
  result_of("v4", {"--input", scratch / "sums.npy", "--output", output});
  CHECK(io::read_text(output) == "2\n-3\n-7\n");  // The scan of 2, -5, -4.
}

TEST_CASE_FIXTURE(Files, "a saved case reads back with the same bits") {
  driver_json({"run", "scan", "v0", "--case", "all-largest", "--save-input", input});
  CHECK(result_of("v4", {"--input", input})["last_sum"] == -1500);
  CHECK(result_of("v4", {"--count", "4"})["sums"] == std::vector{1, 3, 6, 10});
}

TEST_CASE("the checker names the first wrong sum, and says what it looks like") {
  const std::vector<unsigned> values{1, 20, 300, 4000};
  CHECK(mistake(values, {1, 21, 321, 4321}) == "none");
  CHECK(mistake({4294967295, 3}, {4294967295, 2}) == "none");
  CHECK(mistake(values, {1, 22, 322, 4322}) == "sums[1] is 22, expected 21");
  CHECK(mistake(values, {1, 21, 321, 4322}) == "sums[3] is 4322, expected 4321");
  CHECK(mistake(values, {1, 21, 321}) == "sums has 3 elements, expected 4");
  CHECK(contains(mistake(values, {0, 1, 21, 321}), "as an exclusive scan does"));
  CHECK(contains(mistake(values, {1, 21, 300, 4300}), "values[2] alone"));
  CHECK(contains(mistake(values, {1, 21, 321, 4300}), "the sum of values[2] to values[3]"));
  CHECK(contains(mistake({0}, warpbook::unwritten<unsigned>(1)), "never written"));
}

// Checks a solution with one phrase replaced.
void check_slip(const std::string& stage, const std::string& right, const std::string& wrong,
                const std::vector<std::string>& phrases) {
  const io::ScratchFolder scratch;
  std::string text =
      io::read_text(warpbook::toolchain::installation().root / "solutions/scan" / (stage + ".cu"));
  REQUIRE(contains(text, right));
  io::write_file(scratch / "slip.cu", text.replace(text.find(right), right.size(), wrong));
  check_ends({"check", "scan", stage, "--file", scratch / "slip.cu", "--case", "profile"}, 1,
             phrases);
}

TEST_CASE("runs of 32 values are sent back for their bank conflicts") {
  check_slip("v3_coarsened", "kRun = 31", "kRun = 32", {"goal-missed", "an odd length"});
}

TEST_CASE("a look-back that trusts the order of blocks is sent back for a ticket") {
  check_slip("v4_optimized", "take_ticket(tiles_begun)", "blockIdx.x",
             {"goal-missed", "whose block has not started"});
}

TEST_CASE("a look-back that waits at a total is sent back as a chain") {
  check_slip("v4_optimized", "status.flag == kNothing", "status.flag != kPrefix",
             {"goal-missed", "walk on past a tile that has only a total"});
}

TEST_CASE("a look-back that keeps its prefix to itself is sent back for it") {
  check_slip("v4_optimized", "publish(statuses[number], kPrefix, offset + total);", "",
             {"goal-missed", "every walk goes back to tile 0"});
}

TEST_CASE_FIXTURE(Files, "bad input is refused with its cause") {
  const auto refused = [&](const char* content, const std::vector<std::string>& phrases) {
    io::write_file(input, content);
    check_refused({"run", "scan", "v0", "--input", input}, phrases);
  };
  refused("5,2\n3,9\n", {"2 columns", "--columns"});
  refused("1\n2,3\n", {"line 2"});
  refused("1\n2\n2147483648\n", {"line 3", "2147483648"});
  refused("1\n2.5\n3\n", {"line 2", "2.5"});
  check_refused({"run", "scan", "v0", "--count", "1073741825"}, {"--count"});
  check_refused({"run", "scan", "v0", "--count", "5", "--input", input}, {"--count", "--input"});
}

}  // namespace
}  // namespace scan
