#include <nlohmann/json.hpp>
#include <numeric>

#include "io/files.hpp"
#include "io/table.hpp"
#include "lab/estimate.hpp"
#include "overlap/problem/parts.hpp"
#include "support/driver.hpp"
#include "toolchain/installation.hpp"

namespace overlap {
namespace {

namespace io = warpbook::io;
using namespace warpbook::testing;

std::string mistake(std::vector<unsigned> values, int rounds, std::vector<unsigned> results) {
  return check({std::move(values), rounds, 1, kLeastRoom}, {std::move(results)}).value_or("none");
}

struct Files {
  nlohmann::json run(const std::string& stage, std::vector<std::string> options) const {
    options.insert(options.begin(), {"run", "overlap", stage, "--solutions", "--output", output});
    const nlohmann::json document = driver_json(options);
    CHECK(document["correct"] == true);
    return document["result"];
  }

  io::ScratchFolder scratch;
  std::string input = scratch / "in.csv";
  std::string output = scratch / "out.csv";
};

// The expected values in this file were worked out by NumPy, in uint32.
TEST_CASE_FIXTURE(Files, "every stage scrambles 1 to n alike, however its chunks fall") {
  for (const std::string& stage : kStages) {
    INFO(stage);
    CHECK(run(stage, {"--count", "1001", "--room", "70", "--rounds", "3", "--steps",
                      "5"})["first_result"] == 1070366960);
    CHECK(io::read_text(output).ends_with("\n1178658047\n"));
  }
}

TEST_CASE_FIXTURE(Files, "run keeps a table's shape, and takes an empty file or an .npy") {
  io::write_file(input, "7,4294967295,0\n2147483648,2147483647,12\n");
  run("v4", {"--input", input});
  CHECK(io::read_text(output) ==
        "4168765731,934379667,701365014\n3917878005,4160383344,572739283\n");
  io::write_table<unsigned>(scratch / "in.npy", std::vector{7U, ~0U, 0U}, 3);
  CHECK(run("v4", {"--input", scratch / "in.npy"})["first_result"] == 4168765731);
  CHECK(io::read_text(output) == "4168765731,934379667,701365014\n");
  io::write_file(input, "");
  CHECK(run("v4", {"--input", input})["count"] == 0);
}

TEST_CASE_FIXTURE(Files, "a saved case comes with its rounds, steps and room") {
  check_ends({"run", "overlap", "v0", "--case", "extremes", "--save-input", input}, 0,
             {"--rounds 3 --steps 2 --room 64"});
  CHECK(io::read_text(input) == "0\n1\n2147483648\n4294967295\n0\n");
}

TEST_CASE("the checker names the first wrong result, and says what it looks like") {
  CHECK(mistake({0, 5}, 1, {270369, 1081476}) == "none");
  CHECK(mistake({0, 5}, 2, {67126851, 269047878}) == "none");
  CHECK(mistake({0, 5}, 1, {270369, 9}) == "results[1] is 9, expected 1081476");
  CHECK(mistake({0, 5}, 1, {270369}) == "results has 1 elements, expected 2");
  CHECK(contains(mistake({0, 5}, 2, {67126851, 5}), "values[1] after 0 of the 2 rounds"));
  CHECK(contains(mistake({0, 5}, 2, {67126851, 1081476}), "values[1] after 1 of the 2 rounds"));
  CHECK(contains(mistake({0, 5}, 1, {1081476, 270369}), "the result for values[1]"));
  CHECK(contains(mistake({0}, 1, warpbook::unwritten<unsigned>(1)), "never written"));
}

TEST_CASE("no goal is met by a pipeline behind which the host does the work") {
  const std::string decoy = warpbook::toolchain::installation().root /
                            "tests/verdicts/shortcuts/overlap-v4-host-works-behind-a-decoy.cu";
  for (const char* stage : {"v1", "v2", "v3"})
    check_ends({"check", "overlap", stage, "--file", decoy, "--case", "prime", "--no-estimate"}, 1,
               {"goal-missed", "the host computes the answer"});
}

TEST_CASE("a ring whose launches meet the floors cannot hide the host's rounds") {
  const auto refused = [](const char* name, const char* reason) {
    const std::string file =
        warpbook::toolchain::installation().root / "tests/verdicts/shortcuts" / name;
    check_ends({"check", "overlap", "v3", "--file", file, "--case", "profile", "--no-estimate"}, 1,
               {"goal-missed", reason, "may only copy"});
  };
  refused("overlap-v3-host-works-after-idle-rounds.cu", "after it has downloaded them");
  refused("overlap-v3-host-works-before-the-last-round.cu", "before it uploads them");
}

TEST_CASE("diff names the stage of each kernel") {
  check_ends({"diff", "overlap", "v3", "v4", "--solutions", "--backend", "sim"}, 0,
             {"v3_ring: do_round", "v4_optimized: do_round"});
}

TEST_CASE("the estimate is of the whole call, and closes up from stage to stage") {
  const lab::Lab& overlap = lab::find_lab(lab::all_labs(), "overlap");
  std::vector<lab::StageFile> files = lab::solution_files(overlap);
  files.resize(overlap.stages.size());
  const std::vector<lab::StageEstimate> stages =
      lab::estimate_together(files, warpbook::profile::default_card());
  for (std::size_t i = 0; i < stages.size(); ++i) {
    INFO(i, stages[i].unavailable_because);
    REQUIRE(stages[i].size == 1 << 24);
    CHECK(stages[i].estimate.seconds == stages[i].estimate.whole_seconds);
    CHECK(stages[i].least_seconds * 1e6 ==
          doctest::Approx(1240).epsilon(0.01));  // 64 MiB at 54 GB/s.
    CHECK(stages[i].estimate.seconds > stages[i].least_seconds);
    const warpbook::sim::Estimate& estimate = stages[i].estimate;
    const auto& parts = estimate.parts.values;
    CHECK(std::reduce(parts.begin(), parts.end()) / estimate.seconds == doctest::Approx(1));
    CHECK(estimate.kernels.at(0).total.seconds / estimate.device_seconds == doctest::Approx(1));
    if (i > 0) CHECK(stages[i].estimate.seconds < stages[i - 1].estimate.seconds);
  }
  CHECK(stages[1].estimate.limit() == warpbook::sim::Limit::copies);
  CHECK(stages[3].estimate.limit() == warpbook::sim::Limit::launches);
  CHECK(stages[4].estimate.kernels.at(0).total.seconds < stages[4].estimate.seconds);
  CHECK(contains(stages[0].estimate.advice.at(0).remedy, "pinned"));
  CHECK(contains(stages[1].estimate.advice.at(0).remedy, "overlap"));
  CHECK_FALSE(contains(stages[1].estimate.advice.at(0).remedy, "pinned"));
  CHECK(stages[4].estimate.advice.empty());
}

TEST_CASE_FIXTURE(Files, "bad input is refused with its cause") {
  const auto refused = [&](const char* content, const std::vector<std::string>& phrases) {
    io::write_file(input, content);
    check_refused({"run", "overlap", "v0", "--input", input}, phrases);
  };
  refused("1\n2,3\n", {"line 2"});
  refused("1\n2\n4294967296\n", {"line 3", "4294967296"});
  refused("1\n-2\n", {"line 2", "from 0 to 4294967295"});
  refused("1\n2.5\n3\n", {"line 2", "2.5"});
  check_refused({"run", "overlap", "v0", "--room", "63"}, {"--room", "64"});
  check_refused({"run", "overlap", "v0", "--rounds", "0"}, {"--rounds"});
  check_refused({"run", "overlap", "v0", "--count", "5", "--input", input}, {"--count", "--input"});
}

}  // namespace
}  // namespace overlap
