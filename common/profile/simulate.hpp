// Runs a compiled program in the simulator and collects what the simulator observed.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/process.hpp"
#include "profile/card_file.hpp"
#include "sim/runtime/journal.hpp"
#include "sim/runtime/transcript.hpp"
#include "toolchain/compile.hpp"

namespace warpbook::profile {

// In the order of sim::setting::kEstimate.
enum class Estimating : std::uint8_t {
  for_events,  // Only if the program reads the time between events.
  whole,
  from_sample,  // Quick at any size, but with wrong results, and no findings or counts.
};

// What the server needs to run a program's kernels on the GPU, and to time them.
struct RealCardFiles {
  std::filesystem::path machine_code;
  std::filesystem::path tracing_module;
};

struct SimulationOptions {
  std::vector<std::string> arguments;
  // Warp instructions that one launch may execute before it counts as a hang.
  std::optional<std::uint64_t> instruction_budget;
  std::optional<int> multiprocessors;
  // With this the simulator is a process of its own, which the program cannot tamper with.
  const sim::Script* script = nullptr;
  std::uint64_t most_transcript_bytes = sim::kMostTranscriptBytes;
  const RealCardFiles* real_card = nullptr;  // Only with a script. There are then no counts.
  std::optional<std::chrono::seconds> time_limit;
  bool capture_output = true;
  bool counts_by_line = true;  // To name the host's lines takes another process.
  toolchain::Access access;    // Its memory and, in a sandbox, the files that the arguments name.
  Estimating estimating = Estimating::for_events;
  const CardFile* card = &default_card();
  bool uploads_flush_cache = false;
  bool estimates_whole_call = false;  // With the copies before the first kernel and after the last.
  std::optional<sim::Focus> focus;
  bool takes_survey = false;  // Fills in sim::LineProfile::survey.
  // What comes before and after the options that show a finding's moment. Empty if nothing does.
  std::array<std::string, 2> command;
};

struct Simulation {
  io::Completion completion;
  sim::Record record;          // What was observed up to the end, even if the program crashed.
  sim::Transcript transcript;  // With a script.
  std::vector<sim::HostStack> stacks;  // By its callers, less 1.
};

Simulation simulate(const toolchain::Program& program, const SimulationOptions& options);

}  // namespace warpbook::profile
