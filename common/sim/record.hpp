// Everything that the simulator observed in one run of a program.
#pragma once

#include <optional>
#include <string>

#include "sim/counters.hpp"
#include "sim/estimate.hpp"
#include "sim/interned_list.hpp"
#include "sim/trace.hpp"

namespace warpbook::sim {

// docs/checks.md and docs/simulator.md say what each means.
// clang-format off
enum class FindingKind : std::uint8_t {
  out_of_bounds, misaligned, bad_pointer, race, uninitialized, barrier, warp_mask,
  hang, assertion, trap, bad_copy, bad_launch, host_race, unset_download, leak,
  lost_output, timing, crash, unsupported,
};
// clang-format on

inline constexpr auto kFindingKindNames = std::to_array<std::string_view>(
    {"out-of-bounds", "misaligned", "bad-pointer", "race", "uninitialized", "barrier", "warp-mask",
     "hang", "assertion", "trap", "bad-copy", "bad-launch", "host-race", "unset-download", "leak",
     "lost-output", "timing", "crash", "unsupported"});
static_assert(kFindingKindNames.size() == static_cast<std::size_t>(FindingKind::unsupported) + 1);

constexpr std::string_view name_of(FindingKind kind) {
  return kFindingKindNames[static_cast<std::size_t>(kind)];
}

struct Finding {
  FindingKind kind{};
  std::string message;  // "race in shared memory: tile[17]"
  std::vector<Site> sites;
  std::string advice;  // What to try.
  std::optional<Moment> moment;
};

struct Launch {
  std::string kernel;  // Demangled, without its parameters.
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  Counters counters;
  std::optional<LaunchEstimate> estimate;
  // The instructions of all warps, over those of the one that would have most on a card.
  double busy_warps = 0;
};

// One real warp's memory access, for drawing its lanes onto sectors or banks.
struct WarpAccess {
  std::string space;      // "global" or "shared"
  std::string operation;  // "load", "store" or "atomic"
  unsigned bytes_per_lane = 0;
  std::uint32_t active = 0;                 // A bit for each lane.
  std::array<std::uint64_t, 32> offsets{};  // From the allocation's or shared memory's start.
};

// The requests of one line to one array that are alike in their width, their number of lanes and
// their cost.
struct RequestKind {
  std::string kernel;
  std::string array;          // In global memory, the kernel's parameter that points into it.
  unsigned transactions = 0;  // Sectors or wavefronts, of each request.
  unsigned conflicts = 0;
  std::uint64_t requests = 0;
  WarpAccess first;
};

// The counts of one source line over the whole run. Host lines have launches and copies.
struct LineProfile {
  SourceLine where;
  Counters counters;
  std::vector<WarpAccess> samples;  // The costliest access for each space and operation.
  std::vector<RequestKind> survey;  // If the run was asked for one.
};

// A launch, copy or fill, in the order in which the program asked for them.
struct Operation {
  std::string kind;  // "launch", "upload", "download", "device-copy" or "fill"
  std::string kernel;
  std::uint64_t bytes = 0;
  SourceLine where;
};

struct Record {
  std::vector<Finding> findings;
  std::vector<Finding> warnings;
  InternedList<Launch> launches;
  std::vector<LineProfile> lines;
  InternedList<Operation> timeline;
  Counters totals;
  // Set when the run stopped at an instruction or a runtime call that the simulator lacks.
  std::optional<Finding> unsupported;
  // The first launch of a kernel that another file defines, unless it only fills memory.
  std::optional<Finding> library_call;
  std::uint64_t most_held_bytes = 0;     // Of device and managed memory, at any download.
  std::optional<Estimate> estimate;      // If the run had a card's rates, and came to an end.
  std::optional<Trace> trace;            // If it had a focus.
  std::optional<double> device_seconds;  // If a GPU ran the kernels, and their trace is whole.
};

}  // namespace warpbook::sim
