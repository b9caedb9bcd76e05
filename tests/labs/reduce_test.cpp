#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "reduce/problem/parts.hpp"
#include "support/driver.hpp"

namespace reduce {
namespace {

namespace io = warpbook::io;
using namespace warpbook::testing;
using nlohmann::json;

std::string mistake(std::vector<int> values, std::int64_t sum) {
  return check({std::move(values)}, {sum}).value_or("none");
}

json sum_of(const std::string& stage, std::vector<std::string> options) {
  options.insert(options.begin(), {"run", "reduce", stage, "--solutions"});
  const json document = driver_json(options);
  CHECK(document["correct"] == true);
  return document["result"]["sum"];
}

TEST_CASE("every stage sums 1 to n to n(n + 1) / 2") {
  for (const std::string& stage : kStages) {
    INFO(stage);
    CHECK(sum_of(stage, {}) == 5'000'050'000);
    CHECK(sum_of(stage, {"--count", "0"}) == 0);
  }
}

TEST_CASE("tuned is exact on a ragged array whose upload it stages, given four cores") {
  CHECK(sum_of("tuned", {"--count", "25165827"}) == 25'165'827LL * 25'165'828 / 2);
}

TEST_CASE("every stage is exact on a file of extreme values") {
  const io::ScratchFolder scratch;
  const auto repeated = [&](const std::string& line) -> std::string {
    std::string text;
    for (int i = 0; i < 1001; ++i) text += line;
    io::write_file(scratch / "values", text);
    return scratch / "values";
  };
  for (const std::string& stage : kStages) {
    INFO(stage);
    CHECK(sum_of(stage, {"--input", repeated("2147483647\n")}) == 1001 * 2147483647LL);
    CHECK(sum_of(stage, {"--input", repeated("-2147483648\n")}) == 1001 * -2147483648LL);
  }
}

TEST_CASE("the checker rejects a wrong sum, and says what the error looks like") {
  CHECK(mistake({5, -70000, 300}, -69695) == "none");
  CHECK(mistake({5, -70000, 300}, -69694) == "the sum is -69694, expected -69695");
  CHECK(contains(mistake({5, -70000, 300}, 5), "the sum of the first 1 of the 3 values"));
  CHECK(contains(mistake({2147483647, 1}, -2147483648), "The low 32 bits are right"));
  CHECK(contains(mistake({}, warpbook::kUnwritten<std::int64_t>), "never written"));
}

TEST_CASE("run sums the chosen columns of a table, and writes the sum") {
  const io::ScratchFolder scratch;
  io::write_file(scratch / "in.csv", "a,b\r\n1,20\r\n300,-4000\r\n");
  CHECK(sum_of("v4", {"--input", scratch / "in.csv"}) == -3679);
  CHECK(sum_of("v4", {"--input", scratch / "in.csv", "--columns", "1", "--output",
                      scratch / "sum.txt"}) == 301);
  CHECK(io::read_text(scratch / "sum.txt") == "301\n");
  io::write_file(scratch / "in.csv", "");
  CHECK(sum_of("v4", {"--input", scratch / "in.csv"}) == 0);
}

TEST_CASE("bad input is refused with its cause") {
  const io::ScratchFolder scratch;
  const std::string file = scratch / "values.txt";
  const auto refused = [&](const char* content, const std::vector<std::string>& phrases) {
    io::write_file(file, content);
    check_refused({"run", "reduce", "v0", "--input", file}, phrases);
  };
  refused("1\n2\n2147483648\n", {"line 3", "2147483648"});
  refused("1\n2.5\n3\n", {"line 2", "2.5"});
  refused("1\n2\nthree\n4\n", {"line 3", "three"});
  check_refused({"run", "reduce", "v0", "--count", "-1"}, {"--count"});
  check_refused({"run", "reduce", "v0", "--count", "5", "--input", file}, {"--count", "--input"});
}

}  // namespace
}  // namespace reduce
