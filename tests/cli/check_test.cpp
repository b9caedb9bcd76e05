#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "lab/starter.hpp"
#include "support/driver.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::testing {
namespace {

using toolchain::installation;

std::vector<std::string> check_impostor(const std::string& macro) {
  return {"check", "kmeans", "v1", "--file", installation().root / "tests/cli/stages/impostor.cu",
          "-D",    macro};
}

void check_fails(const std::vector<std::string>& arguments,
                 const std::vector<std::string>& phrases) {
  check_ends(arguments, 1, phrases);
}

TEST_CASE("right answers from the host miss the goal, whatever the kernels pretend to do") {
  check_fails(check_impostor("NO_KERNEL"), {"goal-missed", "do not read the points"});
  check_fails(check_impostor("IDLE_KERNEL"), {"goal-missed", "do not read the points"});
  check_fails(check_impostor("BUSY_KERNEL"), {"goal-missed", "right even when no kernel runs"});
}

TEST_CASE("a stage that exits or crashes has a wrong result, and the case can be repeated") {
  check_fails(check_impostor("EARLY_EXIT"),
              {"wrong-result", "instead of returning", "-D EARLY_EXIT --case one-point"});
  check_fails(check_impostor("CRASH"), {"wrong-result", "crashed"});
}

TEST_CASE("a stage that does not compile gets the compiler's message") {
  const nlohmann::json stage = driver_json(check_impostor("SYNTAX_ERROR"), 1)["stages"][0];
  CHECK(stage["status"] == "build-failed");
  CHECK(contains(stage["message"].get<std::string>(), "undeclared_name"));
}

TEST_CASE("a stage saved as UTF-16 fails to build, with the remedy; a mistyped file is bad usage") {
  const io::ScratchFolder scratch;
  io::write_file(scratch / "v1.cu", std::string_view("\xFF\xFE/\0/\0", 6));
  check_fails({"check", "kmeans", "v1", "--file", scratch / "v1.cu"},
              {"build-failed", "save it as UTF-8"});
  check_refused({"check", "kmeans", "v1", "--file", scratch / "v2.cu"}, {"no file", "v2.cu"});
}

TEST_CASE("a stage may not include a solution, nor a file that would not be handed in") {
  const io::ScratchFolder scratch;
  io::write_file(scratch / "mine.cuh",
                 io::read_text(installation().root / "solutions/reduce/v1_tree.cu"));
  for (const std::string included : {"mine.cuh", "../solutions/reduce/v1_tree.cu"}) {
    io::write_file(scratch / "v1.cu", "#include \"" + included + "\"\n");
    check_fails({"check", "reduce", "v1", "--file", scratch / "v1.cu"},
                {"build-failed", "graded as one file"});
  }
}

TEST_CASE("a missed goal gives the count, the bound and the line") {
  check_fails({"check", "kmeans", "v3", "--case", "narrow", "--file",
               installation().root / "solutions/kmeans/v2_fused.cu"},
              {"global_atomics per point and iteration is 3, and must be at most 0.75",
               "v2_fused.cu:", "atomicAdd(&sums"});
}

TEST_CASE("an untouched starter is skipped, but fails when grading") {
  const io::ScratchFolder scratch;
  const std::string solution =
      io::read_text(installation().root / "solutions/kmeans/v1_resident.cu");
  io::write_file(scratch / "v1.cu", "\xEF\xBB\xBF" + lab::make_starter(solution));
  std::vector<std::string> arguments{"check", "kmeans", "v1", "--file", scratch / "v1.cu"};
  CHECK(driver_json(arguments, 77)["stages"][0]["status"] == "not-started");
  arguments.insert(arguments.begin(), installation().build / "warpbook");
  CHECK(io::run({.arguments = arguments, .environment = {{"WARPBOOK_GRADING", "1"}}}).exit_status ==
        1);
}

}  // namespace
}  // namespace warpbook::testing
