// Hands problems to a stage's program, in the simulator or on a GPU, and takes back its answers.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "lab/erased.hpp"
#include "profile/simulate.hpp"
#include "profile/timing.hpp"

namespace warpbook::lab {

// The simulator finds a kernel that hangs by counting instructions. This is for host code that
// hangs, and is far above what any case takes on a slow, busy machine.
inline constexpr std::chrono::seconds kCaseTimeLimit{120};

// Four times what the rubric allows as it comes.
inline constexpr std::uint64_t kCaseMemoryLimit = std::uint64_t{2} << 30;

// For a job whose data, on the host and on the device, takes this many bytes. The simulator can
// keep up to 11 stamps of 12 bytes for each byte that kernels touch.
constexpr std::uint64_t memory_limit_for(double job_bytes) {
  return kCaseMemoryLimit + static_cast<std::uint64_t>(256 * job_bytes);
}

// Throws SystemError if the disk is full.
void save_problem(const Problem& problem, const std::filesystem::path& path);

struct Outcome {
  std::optional<Answer> answer;
  std::string failure;  // Why there is no answer: "the stage crashed (Segmentation fault)".
  std::string output;   // What the stage printed.
  bool used_up_its_time = false;  // Processor time, which a busy machine does not shorten.
  sim::Record record;             // From the simulator only.
  sim::Transcript transcript;     // These two as in profile::Simulation.
  std::vector<sim::HostStack> stacks;
  std::optional<profile::Timing> timing;
};

// These throw SystemError where the machine or its GPU may be why there is no answer.
Outcome simulate_stage(const toolchain::Program& program, const Problem& problem,
                       profile::SimulationOptions options = {});

// One process solves them all, since starting CUDA takes longer than most cases. The outcomes end
// with the first that has no answer.
std::vector<Outcome> run_on_gpu(const toolchain::Program& program,
                                const std::vector<Problem>& problems, std::uint64_t memory_bytes,
                                std::optional<std::chrono::seconds> time_limit = {});

// Solves them under each of compute-sanitizer's tools. Returns the first complaint, if any.
std::optional<std::string> sanitize_on_gpu(const toolchain::Program& program,
                                           const std::vector<Problem>& problems);

struct TimingOptions {
  bool flush_cache = false;  // After each upload.
  bool is_ceiling = false;   // It answers with a harness::WorkDone, and may do nothing but copy.
  bool takes_timeline = false;

  // The harness's words for them.
  std::vector<std::string> flags() const;
};

// The answer is that of the last call that was timed.
Outcome time_on_gpu(const toolchain::Program& program, const Problem& problem,
                    TimingOptions options = {});

// time_on_gpu, or in a test a stand-in for it.
using Timer = std::function<Outcome(const toolchain::Program&, const Problem&, TimingOptions)>;

}  // namespace warpbook::lab
