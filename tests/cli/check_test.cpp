#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>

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
  check_fails(check_impostor("NO_KERNEL"),
              {"goal-missed", "do not read the points", "the host computes the answer"});
  check_fails(check_impostor("IDLE_KERNEL"), {"goal-missed", "do not read the points"});
  check_fails(check_impostor("BUSY_KERNEL"), {"goal-missed", "the host computes the answer"});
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

// Each byte of the text is taken for a character of Latin-1.
std::string as_utf16(std::string_view text, bool low_byte_first) {
  std::string bytes = low_byte_first ? "\xFF\xFE" : "\xFE\xFF";
  for (const char letter : text)
    bytes += low_byte_first ? std::string{letter, '\0'} : std::string{'\0', letter};
  return bytes;
}

TEST_CASE("a stage gets the same verdict, names and lines, however an editor has saved it") {
  const io::ScratchFolder scratch;
  // It has a warning, a race in a kernel and a leak in host code.
  const std::string latin1 =
      "// Ren\xE9"
      R"(
#include "reduce/reduce.hpp"
__global__ void race(int* cell) { *cell = threadIdx.x; }
long long reduce::sum(const int*, int) {
  const char* unused = ")"
      "gr\xF6\xDF"
      R"(er";
  int* cell;
  cudaMalloc(&cell, 4);
  race<<<1, 64>>>(cell);
  return 0;
}
)";
  const auto checked = [&](const std::string& bytes) {
    io::write_file(scratch / "v1.cu", bytes);
    const io::Completion check = driver({"check", "reduce", "v1", "--file", scratch / "v1.cu"});
    check_ended(check, 1,
                {"unsafe", "v1.cu:3", "*cell = threadIdx.x;", "v1.cu(5): warning", "v1.cu:7"});
    return check.output;
  };
  std::string utf8;
  std::string windows;
  for (const char letter : latin1) {
    utf8 += (letter & 0x80) != 0 ? std::string{'\xC3', static_cast<char>(letter - 0x40)}
                                 : std::string{letter};
    windows += letter == '\n' ? "\r\n" : std::string{letter};
  }
  const std::string clean = checked(utf8);
  CHECK(checked(as_utf16(windows, true)) == clean);
  // Letters of a code page show as U+FFFD where a line is quoted.
  CHECK(checked(latin1) == std::regex_replace(clean, std::regex("ö|ß"), "\uFFFD"));
  std::ranges::replace(utf8, '\n', '\r');
  CHECK(checked(utf8) == clean);
}

TEST_CASE("a program saved as UTF-16 finds the header beside it, and knows its own name") {
  const io::ScratchFolder scratch;
  const std::filesystem::path folder = scratch / "week 3, late";
  std::filesystem::create_directory(folder);
  io::write_file(folder / "beside.hpp", "#include <cstdio>\n");
  io::write_file(folder / "main.cu", as_utf16(R"(#include "beside.hpp"
      int main() { std::printf("%s:%d", __FILE__, __LINE__); })",
                                              false));
  check_ends({"exec", folder / "main.cu"}, 0, {(folder / "main.cu:2").string()});
}

TEST_CASE("a stage that is no text fails to build, with the remedy; a mistyped file is bad usage") {
  const io::ScratchFolder scratch;
  io::write_file(scratch / "v1.cu", std::string_view("PK\3\4\0\0", 6));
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

TEST_CASE("the header that the tuned solutions share is not for a stage") {
  check_fails(
      {"check", "reduce", "v4", "--file", installation().root / "solutions/reduce/tuned.cu"},
      {"build-failed", "staged_copy.cuh is included"});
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
