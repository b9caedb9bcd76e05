// solutions/staged_copy.cuh in the simulator. No graded case is large enough to reach its ring.
#include <fmt/core.h>

#include "sim/simulated.hpp"

namespace warpbook::test {
namespace {

// The arguments are those of staged_copy.cu, whose elements have 4 bytes.
profile::Simulation round_trip(std::vector<std::string> arguments) {
  const std::filesystem::path& root = toolchain::installation().root;
  static const toolchain::Program program = compiled(
      root / "tests/labs/staged_copy.cu", {"-I" + (root / "common").string(), "-lpthread"});
  return simulated(program, {.arguments = std::move(arguments)});
}

void check_exact(const std::vector<std::string>& arguments, int pinnings) {
  const profile::Simulation run = round_trip(arguments);
  CHECK(complaints(run.record) == "");
  CHECK(run.completion.output ==
        fmt::format("wrong on the device: 0\nwrong on the host: 0\npinnings: {}\n", pinnings));
  CHECK(run.completion.exit_status == 0);
}

TEST_CASE("a large array whose last chunk is one element goes both ways through one ring") {
  check_exact({"1", "25165825", "25165825"}, 1);
}

TEST_CASE("rows that are shorter or longer than a chunk arrive whole, and their padding is kept") {
  check_exact({"5021", "5021", "5024"}, 1);
  check_exact({"13", "1950011", "1950080"}, 1);
}

TEST_CASE("a small or empty copy pins nothing") {
  check_exact({"1", "1000", "1000"}, 0);
  check_exact({"7", "33", "40"}, 0);
  check_exact({"3", "0", "8"}, 0);
}

TEST_CASE("a large copy stays plain on a host with few cores, or where no memory can be pinned") {
  check_exact({"5021", "5021", "5024", "two-cores"}, 0);
  check_exact({"5021", "5021", "5024", "no-pinning"}, 0);
}

TEST_CASE("a transfer that fails midway ends the program with CUDA's error, and does not hang") {
  for (const char* mishap : {"failing-upload", "failing-download"}) {
    INFO(mishap);
    const io::Completion completion = round_trip({"1", "25165825", "25165825", mishap}).completion;
    CHECK(completion.output.find("CUDA error: unknown error") != std::string::npos);
    CHECK(completion.exit_status == 1);
  }
}

}  // namespace
}  // namespace warpbook::test
