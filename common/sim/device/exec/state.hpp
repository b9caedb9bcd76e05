// The state of a launch: its blocks, their warps, and the paths that a warp's lanes have taken.
#pragma once

#include "sim/device/code/program.hpp"
#include "sim/device/exec/patterns.hpp"
#include "sim/device/memory/undo_log.hpp"

namespace warpbook::sim::gpu {

class LoopWatch;
class Observer;
struct Block;
struct Grid;

inline constexpr unsigned kMaxBlockThreads = Card::kMaxBlockThreads;
inline constexpr unsigned kBarrierCount = 16;

// Thrown to end a launch, after the observers have been told why.
struct Stop {
  Fault fault;
};

// One call of a routine by some lanes of a warp.
struct Frame {
  const Routine* routine = nullptr;
  std::vector<Register*> rows;
  std::vector<Register> registers;
  std::vector<Region> locals;  // By slot; made ready when first touched.
  std::uint32_t index = 0;     // In Warp::frames.
  std::uint64_t generation = 0;
  Lanes lanes = 0;  // Those that have not returned. None if the frame is spare.
  unsigned depth = 0;
  Frame* caller = nullptr;
  std::uint32_t return_pc = 0;
};

enum class Wait : std::uint8_t {
  none,
  barrier,
  collective,  // For the other lanes of a *_sync instruction.
  memory,      // Spinning, so not worth running until something is written.
};

// Lanes that are at the same instruction.
struct Path {
  Frame* frame = nullptr;
  std::uint32_t pc = 0;  // The next op.
  Lanes lanes = 0;
  Wait wait = Wait::none;
  std::uint8_t barrier = 0;

  const Op& last_op() const { return frame->routine->ops[pc - 1]; }
  // While it waits at a collective.
  Lanes mask_of(int lane) const { return frame->rows[last_op().inputs.back()]->values[lane]; }
};

// A cp.async that has been issued and has not landed.
struct AsyncCopy {
  const Op* op = nullptr;
  Lanes lanes = 0;
  PerLane<Address> destinations{};
  PerLane<std::uint32_t> groups{};
  std::array<Register, 4> words;
  bool has_missed_wait = false;
};

// What tells a spin loop from a loop that gets somewhere.
struct Polling {
  std::uint64_t seen = 0;  // A fingerprint of what this iteration polled; 0 if nothing.
  std::uint64_t seen_before = 0;
  bool wrote = false;
  bool in_this_turn = false;
  std::uint64_t asleep_since = 0;  // In Grid::changes.
};

struct Warp {
  Grid* grid = nullptr;
  Block* block = nullptr;
  unsigned index = 0;
  Lanes live = 0;

  Path path;                // The one that is running.
  std::uint32_t limit = 0;  // It runs while its pc is below this.
  Register* const* rows = nullptr;
  std::vector<Path> parked;
  std::vector<std::unique_ptr<Frame>> frames;

  std::array<Lanes, kBarrierCount> arrived{};
  Polling polling;
  std::vector<AsyncCopy> copies;
  PerLane<std::uint32_t> committed_groups{};

  Register& input(const Op& op, std::size_t i) const { return *rows[op.inputs[i]]; }
  Register& output(const Op& op, std::size_t i) const { return *rows[op.outputs[i]]; }
  unsigned thread(int lane) const { return index * kWarpSize + lane; }
};

struct Barrier {
  const Op* op = nullptr;  // Of the first to arrive; null while nobody has.
  const Routine* routine = nullptr;
  unsigned first_thread = 0;
  unsigned expected_threads = 0;  // 0 for all that have not exited.
  std::uint32_t warps = 0;        // A bit for each that has wholly arrived.
  unsigned voters = 0;
  unsigned ayes = 0;
};

// Blocks are reused, with their warps and memory, so that starting one is cheap.
struct Block {
  unsigned seat = 0;  // In Machine::blocks.
  bool resident = false;
  std::uint64_t index = 0;  // In the grid, x fastest.
  std::array<unsigned, 3> position{};
  std::uint64_t generation = 0;
  std::vector<Warp> warps;
  std::uint32_t live_warps = 0;
  // A block stalls if its turn ends with some lanes spinning, and no others able to run.
  std::uint64_t stalled_turns = 0;  // In a row, up to its latest.
  std::array<Barrier, kBarrierCount> barriers{};
  std::uint64_t barriers_passed = 0;
  std::uint32_t barriers_in_use = 0;            // A bit for each at which some thread has arrived.
  std::vector<std::unique_ptr<Region>> shared;  // By slot; made ready when first touched.
};

// The likeliest region and pattern of an op's next access.
struct LastAccess {
  Region* region = nullptr;
  const Pattern* pattern = nullptr;
};

// Lets a launch do only a part of its work, for an estimate. Its data may then be anything, so a bad
// access is passed over.
class Shortcuts {
 public:
  virtual ~Shortcuts() = default;

  virtual std::optional<std::uint64_t> next_block(const Grid& grid) = 0;
  virtual void block_began(const Block& block) = 0;
  // The lanes of the running path that take a branch, given those whose guard holds.
  virtual Lanes steer(const Warp& warp, const Op& branch, Lanes taken) = 0;
};

// A run that is only to be looked at. It prints nothing, and its writes are undone.
struct Rehearsal {
  std::vector<std::uint64_t> blocks;  // In this order. If there are none, all.
  std::uint64_t instructions = 0;     // It stops after about this many.
  Word unset_bits = 0;                // What the user's local variables start out as.
  // If one of those may be used, a block that has begun may go on up to this many.
  std::uint64_t most_instructions = 0;
  bool has_met_unset = false;
  std::vector<Address> allocated;  // By malloc.
  bool overlaps_blocks = false;    // As the real launch did, so that blocks draw the same tickets.
};

// What lasts from one launch to the next.
struct Machine {
  DeviceOptions options;
  GlobalMemory& memory;
  Program program;
  UndoLog* undo = nullptr;
  Rehearsal* rehearsal = nullptr;
  std::vector<Observer*> observers;
  Shortcuts* shortcuts = nullptr;
  std::vector<std::unique_ptr<Block>> blocks;
  std::map<const Routine*, std::vector<Register>> constants;  // The rows that all frames share.
  Patterns patterns;
  std::vector<std::array<LastAccess, 2>> last_accesses;  // By op: its writes, and its loads.
  std::array<unsigned, 3> block_shape{};  // Of the latest launch, with each thread's index in it.
  std::array<std::array<PerLane<Word>, kMaxBlockThreads / kWarpSize>, 3> thread_positions{};
  SlotVariable dynamic_shared;
  Region parameters;
  Address grid_workspace = 0;  // Where a cooperative launch keeps its barrier.
  bool has_fetched = false;    // Then `last_accesses` would let the next launch use stale memory.

  std::uint64_t generations = 0;
  std::uint64_t clock = 0;  // What %clock64 reads, less the running launch's instructions.

  const SlotVariable& shared_variable(std::uint32_t slot) const {
    return slot == kDynamicSharedSlot ? dynamic_shared : program.shared[slot];
  }
};

struct Grid {
  Machine& machine;
  const LaunchRequest& request;
  unsigned block_threads = 0;

  // These three are in warp instructions.
  std::uint64_t executed = 0;
  std::uint64_t turn_end = 0;
  std::uint64_t deadline = 0;
  std::uint64_t changes = 0;              // Writes that changed shared or global memory.
  std::shared_ptr<LoopWatch> loop_watch;  // Once the deadline has passed.
};

inline std::array<unsigned, 3> position_in(const std::array<unsigned, 3>& shape,
                                           std::uint64_t index) {
  return {static_cast<unsigned>(index % shape[0]),
          static_cast<unsigned>(index / shape[0] % shape[1]),
          static_cast<unsigned>(index / shape[0] / shape[1])};
}

}  // namespace warpbook::sim::gpu
