// Runs the driver to its end, or kills it on the way.
#pragma once

#include <string>
#include <vector>

#include "io/files.hpp"
#include "io/process.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::testing {

inline io::Completion run_driver(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), toolchain::installation().build / "warpbook");
  return io::run({.arguments = std::move(arguments)});
}

// Sends SIGKILL once the driver has printed the phrase. Returns whether that is what ended it.
inline bool kill_after(const std::vector<std::string>& arguments, const std::string& phrase) {
  const char* const script = R"(
    log=$1/log phrase=$2; export TMPDIR=$1; shift 2
    "$@" >"$log" 2>&1 &
    until grep -qsF "$phrase" "$log" || ! kill -0 $!; do sleep 0.1; done
    kill -KILL $!; wait $!)";
  const io::ScratchFolder scratch;  // Also for what a killed run cannot clear away.
  io::Command shell{.arguments = {"sh", "-c", script, "sh", scratch.path(), phrase,
                                  toolchain::installation().build / "warpbook"}};
  shell.arguments.insert(shell.arguments.end(), arguments.begin(), arguments.end());
  constexpr int kKilled = 137;
  return io::run(shell).exit_status == kKilled;
}

}  // namespace warpbook::testing
