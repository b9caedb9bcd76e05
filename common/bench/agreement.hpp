// The simulator's counts of a stage beside Nsight Compute's, for one and the same program.
#pragma once

#include <string>

#include "lab/stage_file.hpp"
#include "sim/counters.hpp"

namespace warpbook::bench {

// Both cover the first profile::kNsightLaunches launches on the lab's profile case.
struct StageCounts {
  std::string stage;
  sim::Counters simulated;
  sim::Counters measured;  // Only `launches` and profile::kNsightCounts.
};

// These throw SystemError if the stage fails, or if Nsight Compute cannot count.
// A grid may be sized to fill the card, so the simulated one has as many multiprocessors as the real.
sim::Counters simulated_counts(const lab::StageFile& file, int multiprocessors);
sim::Counters measured_counts(const lab::StageFile& file);

}  // namespace warpbook::bench
