// Hands problems to a stage's program, in the simulator or on a GPU, and takes back its answers.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "harness/arrays.hpp"
#include "profile/simulate.hpp"
#include "profile/timing.hpp"

namespace warpbook::lab {

// The simulator finds a kernel that hangs by counting instructions. This is for host code that
// hangs, and is far above what any case takes on a slow, busy machine.
inline constexpr std::chrono::seconds kCaseTimeLimit{120};

struct Outcome {
  std::optional<Arrays> answer;
  std::string failure;  // Why there is no answer: "the stage crashed (Segmentation fault)".
  std::string output;   // What the stage printed.
  bool used_up_its_time = false;  // Processor time, which a busy machine does not shorten.
  sim::Record record;             // From the simulator only.
  std::optional<profile::Timing> timing;
};

Outcome simulate_stage(const toolchain::Program& program, const Arrays& problem,
                       profile::SimulationOptions options = {});

// One process solves them all, since starting CUDA takes longer than most cases. The outcomes end
// with the first that has no answer.
std::vector<Outcome> run_on_gpu(const toolchain::Program& program,
                                const std::vector<Arrays>& problems,
                                std::optional<std::chrono::seconds> time_limit = {});

// Solves them under each of compute-sanitizer's tools. Returns the first complaint, if any.
std::optional<std::string> sanitize_on_gpu(const toolchain::Program& program,
                                           const std::vector<Arrays>& problems);

// The answer is that of the last call that was timed.
Outcome time_on_gpu(const toolchain::Program& program, const Arrays& problem,
                    bool flush_cache = false);

}  // namespace warpbook::lab
