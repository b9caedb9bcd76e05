// One handed-in file's marks, for labs that the workbook does not have.
#include "grade/examine.hpp"

#include "lab/check.hpp"
#include "reduce/problem/data.hpp"
#include "support/driver.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::grade {
namespace {

using testing::contains;

const Conditions kWithoutBubblewrap{.seed = lab::kDefaultSeed,
                                    .sandbox = {.isolated = false,
                                                .processor_time = std::chrono::seconds{30},
                                                .memory_bytes = std::size_t{1} << 30}};

lab::StageFile handed_in(const lab::Lab& lab, int stage, const char* path) {
  return {&lab, stage, toolchain::installation().root / path};
}

TEST_CASE("a hidden case decides the mark, and the feedback tells nothing of it") {
  lab::Lab own = lab::find_lab(lab::all_labs(), "reduce");
  own.cases = {{"profile", [](lab::Random&) { return reduce::Input{std::vector(2048, 1)}; }}};
  own = lab::completed(
      "reduce", own,
      {{"telltale", [](lab::Random&) { return reduce::Input{std::vector(1024, 2147483647)}; }}});
  const StageResult result =
      examine(handed_in(own, 0, "labs/reduce/faults/two_at_once.cu"), kWithoutBubblewrap);
  INFO(result.feedback);
  CHECK(result.status == "wrong-result");
  CHECK(result.failed_case == "telltale");
  CHECK(contains(result.feedback, "first on a hidden case"));
  for (const char* secret : {"telltale", "2199023254528"})
    CHECK_FALSE(contains(result.feedback, secret));
}

TEST_CASE("a missed goal earns partial marks by a count that is kept, and not by a reading") {
  const auto earns = [](const char* name, const char* path) {
    const lab::Verdict verdict = lab::check_stage(
        handed_in(lab::find_lab(lab::all_labs(), name), 2, path), {.only_case = "profile"});
    REQUIRE(verdict.status() == lab::Status::goal_missed);
    return assess(verdict, lab::kDefaultSeed).is_attempt;
  };
  // This stage's own bounds are all lower ones, but it keeps its pageable_bytes down.
  CHECK(earns("overlap", "tests/verdicts/poor/overlap-v2-kernels-in-the-default-stream.cu"));
  CHECK_FALSE(earns("overlap", "solutions/overlap/v0_naive.cu"));
  CHECK_FALSE(earns("attention", "solutions/attention/v0_naive.cu"));
}

}  // namespace
}  // namespace warpbook::grade
