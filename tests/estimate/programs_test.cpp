// The estimate of any program, through `exec`.
#include <nlohmann/json.hpp>
#include <sstream>

#include "io/files.hpp"
#include "sim/simulated.hpp"
#include "support/driver.hpp"

namespace warpbook::testing {
namespace {

using nlohmann::json;

const std::filesystem::path kRoot = toolchain::installation().root;
const std::filesystem::path kCases = kRoot / "tests/estimate/cases.cu";

struct Executed {
  io::Completion completion;
  json report;
};

Executed exec(const std::filesystem::path& source, const std::vector<std::string>& options,
              const std::vector<std::string>& arguments) {
  const io::ScratchFolder scratch;
  std::vector<std::string> words{"exec",           source,     "-I",
                                 kRoot / "common", "--report", scratch / "report.json"};
  words.insert(words.end(), options.begin(), options.end());
  words.emplace_back("--");
  words.insert(words.end(), arguments.begin(), arguments.end());
  const io::Completion completion = driver(words);
  INFO(completion.output);
  return {completion, json::parse(io::read_file(scratch / "report.json"))};
}

Executed run_case(const std::string& name, const std::vector<std::string>& options = {}) {
  return exec(kCases, options, {name});
}

std::vector<double> printed_numbers(const Executed& run) {
  std::istringstream output(run.completion.output);
  return {std::istream_iterator<double>(output), {}};
}

int line_of(const std::string& mark) { return *test::marked_lines(kCases, mark).begin(); }

TEST_CASE("the runtime tells a kernel's registers, and refuses a block that needs too many") {
  const Executed run = run_case("registers");
  const std::vector<double> told = printed_numbers(run);
  REQUIRE(told.size() == 3);
  const int registers = static_cast<int>(told[0]);
  CHECK(registers > 64);
  const int warps = 16384 / ((registers + 7) / 8 * 256) * 4;
  CHECK(told[1] == 32 * warps);
  CHECK(told[2] == warps / 8);
  check_ended(run.completion, 1, {"cudaErrorLaunchOutOfResources", "registers each"});
  REQUIRE(run.report["findings"].size() == 1);
  CHECK(run.report["findings"][0]["kind"] == "bad-launch");
  CHECK(run.report["findings"][0]["sites"][0]["line"] == line_of("too many"));
  CHECK(run.report["launches"][0]["estimate"]["registers"] == registers);
}

TEST_CASE("one block is far slower than a full grid, and is told so at its launch") {
  const json filled = run_case("filled").report, alone = run_case("one-block").report;
  CHECK(filled["advice"].empty());
  CHECK(filled["launches"][0]["estimate"]["occupancy"] == 1);
  const json& estimate = alone["launches"][0]["estimate"];
  CHECK(estimate["limit"] == "too-few-blocks");
  CHECK(estimate["seconds"] > 100 * filled["launches"][0]["estimate"]["seconds"].get<double>());
  CHECK(alone["advice"][0]["kind"] == "small-grid");
  CHECK(alone["advice"][0]["sites"][0]["line"] == line_of("launch"));
  CHECK(alone["estimate"]["lines"][0]["line"] == line_of("add"));
}

TEST_CASE("a grid whose first or last thread does all the work is as slow as that thread alone") {
  for (const std::string name : {"first-thread", "last-thread"})
    for (const std::string option : {"--sample", "--profile"}) {
      INFO(name, " ", option);
      const double alone = run_case("only-thread", {option}).report["estimate"]["seconds"];
      const json estimate = run_case(name, {option}).report["estimate"];
      CHECK(estimate["seconds"].get<double>() / alone == doctest::Approx(1).epsilon(0.1));
      CHECK(estimate["lines"][0]["line"] == line_of("alone"));
    }
}

TEST_CASE("a sample gives the time of the whole run, and the same one each time") {
  for (const std::string name : {"filled", "one-block", "doubling", "counted"}) {
    INFO(name);
    const json sampled = run_case(name, {"--sample"}).report;
    const double whole = run_case(name).report["estimate"]["seconds"];
    CHECK(sampled["estimate"]["seconds"].get<double>() / whole == doctest::Approx(1).epsilon(0.05));
    CHECK(sampled["totals"].is_null());
    CHECK(run_case(name, {"--sample"}).report == sampled);
  }
}

TEST_CASE("a sample's stand-ins take the place of an earlier launch's") {
  CHECK(printed_numbers(run_case("list", {"--sample"})) == std::vector{0.0});
}

TEST_CASE("events give estimated times, which follow a kernel's arguments") {
  const Executed run = run_case("strides");
  const std::vector<double> times = printed_numbers(run);
  REQUIRE(times.size() == 3);
  CHECK(times[1] > 5 * times[0]);
  CHECK(times[1] > 5 * times[2]);
  check_ended(run.completion, 0, {"gives an estimate for the NVIDIA H100"});
  const io::Completion plain = driver({"exec", kCases, "-I", kRoot / "common", "--", "strides"});
  CHECK(printed_numbers({plain}) == times);
  CHECK(printed_numbers(run_case("strides", {"--card", "h200"}))[1] < times[1]);
}

TEST_CASE("copies in two directions overlap in two streams, and so do small kernels") {
  const std::vector<double> times = printed_numbers(run_case("overlap"));
  REQUIRE(times.size() == 4);
  CHECK(times[0] / times[1] == doctest::Approx(2).epsilon(0.1));
  CHECK(times[2] / times[3] == doctest::Approx(2).epsilon(0.1));
}

TEST_CASE("copies between kernels count, and the last download does not") {
  const json report = run_case("copies").report;
  CHECK(report["estimate"]["limit"] == "copies");
  CHECK(report["advice"][0]["kind"] == "copies");
  CHECK(report["advice"][0]["sites"][0]["line"] == line_of("copy"));
  const double each = report["timeline"].back()["busy"];
  CHECK(report["estimate"]["parts"]["copies"].get<double>() / each ==
        doctest::Approx(2).epsilon(0.05));
}

TEST_CASE("what the model leaves out is said") {
  check_ended(run_case("nap", {"--profile"}).completion, 0,
              {"Not measured", "nap sleeps, which the model leaves out"});
}

TEST_CASE("each kind of waste gets its advice, and its cure gets none") {
  const std::vector<std::array<const char*, 4>> rows{
      {"on_chip", "transpose_direct", "uncoalesced", "transpose_padded"},
      {"on_chip", "shared_stride_8", "bank-conflicts", "shared_stride_1"},
      {"on_chip", "state_in_local_memory", "local-memory", "state_in_registers"},
      {"on_chip", "state_spilled", "local-memory", "scan_shuffles"},
      {"scheduling", "loop_in_one_lane", "idle-lanes", "loop_in_every_lane"},
      {"scheduling", "add_block_8", "idle-lanes", "add_block_256"},
      {"scheduling", "chains_1_low_occupancy", "low-occupancy", "chains_8_low_occupancy"},
      {"scheduling", "launches_of_512", "launches", "add_grid_1024"},
      {"atomics", "count_global_1", "atomic-contention", "count_shared_256"}};
  for (const auto& row : rows) {
    const auto advice_for = [&](const char* name) {
      return exec(kRoot / "tests/timing" / (std::string(row[0]) + ".cu"), {"--sample"},
                  {name, "full", "--unchecked"})
          .report["advice"];
    };
    INFO(std::string(row[1]));
    const json advice = advice_for(row[1]);
    REQUIRE(advice.size() == 1);
    CHECK(advice[0]["kind"] == row[2]);
    CHECK(advice[0]["sites"][0]["line"] > 0);
    CHECK(advice_for(row[3]) == json::array());
  }
}

TEST_CASE("a card's file is read as it is saved, and a faulty one is refused with the cause") {
  const io::ScratchFolder scratch;
  json card = json::parse(io::read_file(kRoot / "common/calibrate/cards/h100.json"));
  const auto with = [&](const std::string& text) {
    io::write_file(scratch / "card.json", text);
    return driver({"exec", kCases, "-I", kRoot / "common", "--profile", "--card",
                   scratch / "card.json", "--", "filled"});
  };
  card["name"] = "Own card";
  check_ended(with("\xEF\xBB\xBF" + card.dump() + "\r\n"), 0, {"Own card"});
  card["constants"]["dram_read"] = 0;
  check_ended(with(card.dump()), 2, {"card.json", "dram_read is 0"});
  card["constants"].erase("dram_read");
  check_ended(with(card.dump()), 2, {"dram_read is missing"});
  check_ended(with("{"), 2, {"is not a card's file"});
  check_refused({"exec", kCases, "--card", "a100"}, {"no card 'a100'", "h100, h200"});
  check_refused({"calibrate", "--output", scratch / "stage.cu"}, {".json"});
}

}  // namespace
}  // namespace warpbook::testing
