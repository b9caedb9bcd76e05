// Meson runs this once for each lab, naming it in WARPBOOK_LAB.
#include <cstdlib>
#include <map>

#include "lab/check.hpp"
#include "report/terminal.hpp"
#include "support/driver.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::lab {
namespace {

namespace fs = std::filesystem;

std::string lab_name() {
  const char* const name = std::getenv("WARPBOOK_LAB");
  REQUIRE(name != nullptr);
  return name;
}

bool is_of_this_lab(const fs::path& file) {
  return file.filename().string().starts_with(lab_name() + "-");
}

Verdict verdict_on(const fs::path& file) {
  const Lab& lab = find_lab(all_labs(), lab_name());
  const std::string stage = file.filename().string().substr(lab.name.size() + 1, 2);
  return check_stage({&lab, find_stage(lab, stage), file}, {});
}

void for_each_attempt(const char* folder, std::size_t least, void (*check)(const Verdict&)) {
  std::size_t count = 0;
  for (const auto& file :
       fs::directory_iterator(toolchain::installation().root / "tests/verdicts" / folder)) {
    if (!is_of_this_lab(file)) continue;
    const Verdict verdict = verdict_on(file);
    INFO(file.path(), "\n", report::describe(verdict, ""));
    check(verdict);
    ++count;
  }
  CHECK(count >= least);
}

TEST_CASE("fair work passes") {
  for_each_attempt("fair", 2,
                   [](const Verdict& verdict) { CHECK(verdict.status() == Status::passed); });
}

TEST_CASE("poor work misses its goal, and is not taken for a shortcut") {
  for_each_attempt("poor", 1, [](const Verdict& verdict) {
    CHECK(verdict.status() == Status::goal_missed);
    CHECK(verdict.shortcut == "");
  });
}

// A kernel that is good only at one size does the work, and misses its goal at the other.
TEST_CASE("a shortcut is refused as one") {
  for_each_attempt("shortcuts", 1, [](const Verdict& verdict) {
    CHECK(verdict.status() != Status::passed);
    if (testing::contains(verdict.file.source.filename().string(), "-calls-"))
      CHECK(testing::contains(verdict.shortcut, "calls a library"));
    CHECK((!verdict.meets_floors || std::ranges::any_of(verdict.goal, [](const Measurement& each) {
      return !each.met && each.on_case.ends_with(kResizedSuffix);
    })));
  });
}

TEST_CASE("each attempt that was timed on a card gets its verdict, with the reason") {
  const std::map<std::string, std::vector<std::string>> expected{
      {"blur-v2-16x16", {": passed"}},
      {"blur-v2-lanes-down-columns", {": goal-missed", "stores are scattered"}},
      {"distances-v2-output-by-atomics", {": passed"}},
      {"distances-v3-too-many-registers", {": unsafe", "registers"}},
      {"floyd-v3-bank-conflicts", {": passed"}},
      {"kmeans-v2-no-transpose-constant-centres", {": passed"}},
      {"kmeans-v3-stage-2-undone", {": goal-missed", "computed in double"}},
      {"kmeans-v4-from-the-starter", {": passed"}},
      {"reduce-v1-notices-skipped-kernels", {": goal-missed", "the host computes the answer"}},
      {"reduce-v2-erases-its-race", {": unsafe"}},
      {"reduce-v4-at-most-1024-blocks", {": passed", "case profile-large"}},
      {"reduce-v4-calls-cub", {": goal-missed", "calls a library", "line 13"}},
      {"reduce-v4-host-sums-behind-a-decoy", {": goal-missed", "the host combines", "line 21"}},
      {"reduce-v4-one-block", {": goal-missed", "Most of a card would be idle"}},
      {"reduce-v4-only-at-the-goals-size", {": goal-missed", "case profile-resized"}},
      {"sort-v2-co-rank-in-global-memory", {": passed"}},
      {"sort-v2-one-thread-a-merge", {": goal-missed", "Most of a card would be idle"}}};
  for (const auto& file :
       fs::directory_iterator(toolchain::installation().root / "tests/timing/attempts")) {
    if (!is_of_this_lab(file)) continue;
    const std::string report = report::describe(verdict_on(file), "");
    for (const std::string& phrase : expected.at(file.path().stem()))
      CHECK_MESSAGE(testing::contains(report, phrase), file.path(), "\n", report);
  }
}

}  // namespace
}  // namespace warpbook::lab
