// A shell stands in for a stage. Each deed is first seen to succeed outside the sandbox.
#include "toolchain/sandbox.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "grade/sandboxed.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "support/driver.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::testing {
namespace {

const toolchain::Sandbox kSandbox{.processor_time = std::chrono::seconds{2},
                                  .memory_bytes = 256 << 20};

io::Completion confined(const std::string& script, toolchain::Access access = {}) {
  skip_without_bubblewrap();
  access.occupant = toolchain::Occupant::simulated_stage;
  return toolchain::run_in(kSandbox, access, {.arguments = {"bash", "-c", script}});
}

void check_prevented(const std::string& script) {
  INFO(script);
  CHECK(io::run({.arguments = {"bash", "-c", script}}).succeeded());
  CHECK(!confined(script).succeeded());
}

TEST_CASE("an occupant reads and writes the files that it is given") {
  const io::ScratchFolder scratch;
  io::write_private_file(scratch / "problem", "6 times 7");
  io::write_file(scratch / "answer", "");
  const io::Completion completion =
      confined("cd " + io::shell_word(scratch.path()) +
                   " && cat problem >answer && ! rm answer && ! : >problem && ! : >other",
               {.readable = {scratch / "problem"}, .writable = {scratch / "answer"}});
  CHECK_MESSAGE(completion.succeeded(), completion.output);
  CHECK(io::read_file(scratch / "answer") == "6 times 7");
}

TEST_CASE("an occupant sees no solution, no other submission, no variable and no other process") {
  const io::ScratchFolder scratch;
  io::write_file(scratch / "v1.cu", "another student's");
  setenv("SECRET_OF_THE_TEST", "1", 1);
  check_prevented("ls " + io::shell_word(toolchain::installation().root / "solutions"));
  check_prevented("cat " + io::shell_word(scratch / "v1.cu"));
  check_prevented("grep -qs SECRET_OF_THE_TES[T] /proc/[0-9]*/environ");
  check_prevented(fmt::format("grep -q _test /proc/{}/cmdline", getpid()));
}

TEST_CASE("an occupant cannot reach a server on this machine") {
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  REQUIRE(bind(server, reinterpret_cast<sockaddr*>(&address), size) == 0);
  REQUIRE(listen(server, 2) == 0);
  REQUIRE(getsockname(server, reinterpret_cast<sockaddr*>(&address), &size) == 0);
  check_prevented(fmt::format(": >/dev/tcp/127.0.0.1/{}", ntohs(address.sin_port)));
  close(server);
}

TEST_CASE("an occupant is limited in memory, processes, files and output") {
  check_prevented("dd if=/dev/zero of=/dev/null bs=300M count=1");
  check_prevented("exec sh -c 'for i in $(seq 20); do sleep 1 & done'");
  CHECK(confined("exec sh -c 'for i in 1 2 3; do sleep 1 & done'").succeeded());
  CHECK(!confined(": >/file || : >/tmp/file || : >/dev/shm/file").succeeded());

  const io::ScratchFolder scratch;
  io::write_file(scratch / "answer", "");
  CHECK(confined("exec head -c 100M /dev/zero >" + io::shell_word(scratch / "answer"),
                 {.writable = {scratch / "answer"}})
            .signal == SIGXFSZ);
  CHECK(confined("head -c 100M /dev/zero").output.size() < 17 << 20);
}

TEST_CASE("without a sandbox too, a time limit counts processor time") {
  const io::Command spin{.arguments = {"sh", "-c", "while :; do :; done"},
                         .time_limit = std::chrono::seconds{2}};
  CHECK(toolchain::run_in({}, {}, spin).signal == SIGXCPU);
}

TEST_CASE("an occupant is stopped whether it spins or sleeps, and a kill is the machine's fault") {
  CHECK(confined("while :; do :; done").describe() == "used up its processor time");
  CHECK(confined("sleep 1000").timed_out);
  CHECK_THROWS_AS(confined("kill -KILL $$"), SystemError);
}

}  // namespace
}  // namespace warpbook::testing
