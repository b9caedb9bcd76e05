// The student's loop: list, hint, reset, watch and doctor.
#include "io/files.hpp"
#include "lab/starter.hpp"
#include "support/driver.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::testing {
namespace {

std::string kmeans_solution(const std::string& stage) {
  return io::read_text(toolchain::installation().root / "solutions/kmeans" / (stage + ".cu"));
}

TEST_CASE("the first hint comes from the last check, until the file changes") {
  const io::ScratchFolder scratch;
  const std::string file = scratch / "work.cu";
  io::write_file(file, "#error unfinished\n");
  const std::vector<std::string> hint{"hint", "kmeans", "v1", "--file", file};
  check_ends(hint, 0, {"Hint 1 of 3", "Which of the arrays", "--level 2"});
  check_ends({"check", "kmeans", "v1", "--file", file}, 1, {"build-failed"});
  check_ends(hint, 0, {"did not compile"});
  check_ends({"hint", "kmeans", "v1", "--file", file, "--level", "2"}, 0, {"Upload the points"});
  io::write_file(file, "// Changed.\n");
  check_ends(hint, 0, {"Which of the arrays"});
}

TEST_CASE("reset restores the starter and keeps every earlier attempt") {
  const io::ScratchFolder scratch;
  for (const char* work : {"first\r\n", "second"}) {
    io::write_file(scratch / "v1.cu", work);
    check_ends({"reset", "kmeans", "v1", "--file", scratch / "v1.cu"}, 0, {"kept in"});
  }
  CHECK(io::read_file(scratch / "attempts/v1.1.cu") == "first\r\n");
  CHECK(io::read_file(scratch / "attempts/v1.2.cu") == "second");
  CHECK(lab::is_untouched_starter(io::read_text(scratch / "v1.cu")));
}

TEST_CASE("watch checks a stage again when it is saved") {
  const io::ScratchFolder scratch;
  const std::string file = scratch / "work.cu";
  const std::string log = scratch / "log";
  io::write_file(file, lab::make_starter(kmeans_solution("v1_resident")));
  // Waits for the first verdict, saves, waits for the second, and stops the watcher.
  const char* const script = R"(
    "$0" watch kmeans v1 --file "$1" >"$2" & trap "kill $!" EXIT
    until grep -qs not-started "$2"; do sleep 0.1; done
    echo '#error saved' >"$1"
    until grep -q build-failed "$2"; do sleep 0.1; done)";
  CHECK(io::run({.arguments = {"sh", "-c", script, toolchain::installation().build / "warpbook",
                               file, log},
                 .time_limit = std::chrono::minutes(5)})
            .succeeded());
  CHECK(contains(io::read_text(log), "#error saved"));
}

TEST_CASE("list shows each stage with its idea, and doctor tries the toolchain") {
  check_ends({"list", "kmeans"}, 0,
             {"v1_resident", "The data stays on the device.", "of 4 stages passed"});
  check_ends({"doctor"}, 0, {"ok   toolchain", "GPU"});
}

TEST_CASE("every command's help has an example") {
  for (const char* command :
       {"run", "diff", "check", "exec", "bench", "test", "list", "watch", "hint", "reset", "pack",
        "doctor", "new", "release", "grade", "regrade", "starters", "record"})
    check_ends({command, "--help"}, 0, {std::string("Example:\n  ./warpbook ") + command});
}

}  // namespace
}  // namespace warpbook::testing
