// For tests that need the sandbox itself.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "io/process.hpp"

namespace warpbook::testing {

inline void skip_without_bubblewrap() {
  constexpr int kSkipped = 77;
  const char* const probe = "bwrap --unshare-pid --unshare-net --ro-bind / / --proc /proc true";
  const io::Completion completion = io::run({.arguments = {"sh", "-c", probe}});
  if (completion.succeeded()) return;
  std::printf("bubblewrap cannot start here: %s", completion.output.c_str());
  std::exit(kSkipped);
}

}  // namespace warpbook::testing
