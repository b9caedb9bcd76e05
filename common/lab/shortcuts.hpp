// Finds out whether a right answer came from the stage's own kernels. docs/verdicts.md has the reasoning.
#pragma once

#include "lab/runner.hpp"
#include "lab/stage_file.hpp"

namespace warpbook::lab {

struct Shortcut {
  std::string reason;  // It tells nothing of the case.
  std::optional<sim::SourceLine> line;
};

// A run with the simulator apart, which has given the right answer.
struct RightRun {
  const Lab& lab;
  const toolchain::Program& program;
  const Problem& problem;
  const Outcome& outcome;
  profile::SimulationOptions options;  // The limits for further runs.
};

std::optional<Shortcut> library_call_in(const sim::Record& record);

// Whether the host combines the elements of the input.
std::optional<Shortcut> work_on_the_input(const RightRun& run, const Case& drawn_from,
                                          Random& random);
// Whether it combines those of a download that is about as large.
std::optional<Shortcut> work_on_a_download(const RightRun& run, Random& random);
// Whether it puts the elements in order, in a lab whose whole job that is.
std::optional<Shortcut> rearranging_by_the_host(const RightRun& run, Random& random);
// Whether it changes the elements on their way up or down, in a lab whose whole job that is.
std::optional<Shortcut> converting_by_the_host(const RightRun& run, Random& random);

}  // namespace warpbook::lab
