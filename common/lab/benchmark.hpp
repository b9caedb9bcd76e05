// What `bench` times for a lab, and what it sets the stages beside.
#pragma once

#include <optional>

#include "lab/erased.hpp"
#include "lab/random.hpp"

namespace warpbook::lab {

inline constexpr const char* kSerialReference = "serial reference";

// A lab's first benchmark is its headline. There each solution gains this much on the one before.
inline constexpr double kLeastSpeedUp = 1.1;

enum class Clock : std::uint8_t {
  device,      // Kernels, fills and copies within the device, summed; no transfers.
  whole_call,  // The wall clock around the call, with its allocations and transfers.
};

// Another implementation of the lab's function, built, timed and checked like a stage.
struct Peer {
  std::string name;
  std::string source;              // Relative to the checkout.
  std::vector<std::string> flags;  // For nvcc: "-lcublas".
  bool on_host = false;            // It has no device time, so its whole call is timed.
  // In place of the lab's checker, for a library whose results differ in a stated way.
  std::function<std::optional<std::string>(const Problem&, const Answer&)> check;
};

// A program that shows the most the card can do, or a library that does only part of the job. It
// defines harness::entry itself, and answers with a harness::WorkDone.
struct Ceiling {
  std::string name;
  std::string source;              // Relative to the checkout.
  std::vector<std::string> flags;  // For nvcc.
  bool takes_problem = false;      // Otherwise its problem is empty.
  Clock clock = Clock::device;
};

inline const Ceiling kCopyCeiling{"copy ceiling", "common/bench/ceilings/copy.cu"};
inline const Ceiling kWriteCeiling{"write ceiling", "common/bench/ceilings/write.cu"};
inline const Ceiling kLinkCeiling{
    .name = "link ceiling", .source = "common/bench/ceilings/link.cu", .clock = Clock::whole_call};

// The rate of tuned.cu should be `ratio` times that of a peer, a ceiling, a stage or
// kSerialReference. The last stage's ratio is shown too.
struct Target {
  std::string against;
  double ratio = 1;  // 0 reports the ratio and asks for none.
  // If it is not 0, the target is against this fixed rate, in the benchmark's unit a second and at
  // its full size. `against` then only puts it in words: {.against = "fixed 2 TB/s", .rate = 2e12}.
  double rate = 0;
  // Compares whole calls, whatever the benchmark's clock. A ceiling or a fixed rate has none.
  bool whole_call = false;
};

struct Benchmark {
  std::string name;  // One word, for --only.
  std::function<Problem(Random&, std::size_t size)> make;
  std::function<std::string(std::size_t size)> describe;  // "n=1048576, d=64, k=256"
  std::size_t size = 0;
  // Smaller sizes for the first stages, which are slow. 0 stands for `size`.
  std::vector<std::size_t> stage_sizes;
  std::size_t reference_size = 0;
  // Sizes may be halved down to this, to fit a small card and to find where the GPU starts to win.
  // 0 for a benchmark that is about one size.
  std::size_t least_size = 0;

  // One benchmark of a lab may have these, and times are then estimated on it. They are by stage, and
  // the last holds for the stages after it. Each should fill a card, but be quick to make.
  std::vector<std::size_t> estimate_sizes;

  Clock clock = Clock::device;
  bool flush_cache = false;      // After each upload. For input that would fit in the L2 cache.
  std::string unit = "B";        // Or "op".
  bool on_tensor_cores = false;  // The operations are products of halves, so those set the limit.
  Amount work;                   // What the whole call has to do, in that unit.
  Amount steps;                  // If set, times are given per step.

  std::vector<Peer> peers;
  std::vector<Ceiling> ceilings;
  std::vector<Target> targets;

  // The stages' timelines on a card are kept, to be set beside the estimated ones.
  bool has_timelines() const { return clock == Clock::whole_call && !estimate_sizes.empty(); }

  std::size_t size_for(std::size_t stage) const {
    return stage < stage_sizes.size() && stage_sizes[stage] > 0 ? stage_sizes[stage] : size;
  }
};

inline std::string clock_name(const Benchmark& benchmark) {
  return std::string(benchmark.clock == Clock::device ? "device time" : "whole call") +
         (benchmark.steps ? " a step" : "");
}

}  // namespace warpbook::lab
