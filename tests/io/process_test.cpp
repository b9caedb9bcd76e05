#include "io/process.hpp"

#include <doctest/doctest.h>

#include "io/errors.hpp"
#include "io/files.hpp"

namespace warpbook::io {

TEST_CASE("overtime goes to a program whose child is busy, and not to one that sleeps") {
  const auto run_late = [](const char* script) {
    return run({.arguments = {"sh", "-c", script},
                .time_limit = std::chrono::seconds{1},
                .overtime = std::chrono::seconds{600}});
  };
  CHECK(!run_late("(ulimit -t 2; while :; do :; done); exit 0").timed_out);
  CHECK(run_late("exec sleep 600").timed_out);
}

TEST_CASE("a program gets its arguments as text, and its output and status come back") {
  const Completion done =
      run({.arguments = {"sh", "-c", "echo \"$0\" $WORD >&2; exit 3", "$HOME *"},
           .environment = {{"WORD", "set"}}});
  CHECK(done.output == "$HOME * set\n");
  CHECK(done.exit_status == 3);
}

TEST_CASE("a program is stopped at its time limit") {
  CHECK(run({.arguments = {"sleep", "60"}, .time_limit = std::chrono::seconds(0)}).timed_out);
}

TEST_CASE("a program that does not exist is a fault of the machine") {
  const ScratchFolder folder;
  CHECK_THROWS_AS(run({.arguments = {folder / "absent"}}), SystemError);
}

}  // namespace warpbook::io
