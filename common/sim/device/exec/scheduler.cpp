// Blocks run one after another, which suits the host's cache. More become resident, up to what the
// card holds, only while those that have started are waiting for them.
//
// A kernel whose blocks watch each other would then always find its predecessors finished, and the
// code for when they are not would go untried. So its blocks run in waves of several, newest first.
// Block 0 starts late, since no order is promised. The counts of waits rest on this schedule.
#include <new>

#include "sim/device/exec/executor.hpp"

namespace warpbook::sim::gpu {
namespace {

// How long blocks may poll, in warp instructions, before it seems that they wait for another.
constexpr std::uint64_t kPatience = 1'000'000;
constexpr std::uint64_t kOverlappingBlocks = 8;
constexpr std::uint64_t kIdleCycles = 10'000;
constexpr std::uint64_t kWorkspaceBytes = 64;

unsigned warps_in(unsigned threads) { return (threads + kWarpSize - 1) / kWarpSize; }

std::uint64_t fingerprint(const std::vector<Block*>& blocks) {
  std::uint64_t hash = 0;
  for (const Block* block : blocks)
    for (const Warp& warp : block->warps)
      for (const Path& path : warp.parked) {
        hash = mix(mix(hash, path.pc), path.lanes);
        for (const Register* row : path.frame->rows)
          for (const Word value : row->values) hash = mix(hash, value);
      }
  return hash;
}

bool can_run(const Block& block) {
  return std::ranges::any_of(block.warps,
                             [](const Warp& warp) { return waiting_lanes(warp, Wait::none) != 0; });
}

class Scheduler {
 public:
  explicit Scheduler(Grid& grid)
      : grid_(grid),
        machine_(grid.machine),
        kernel_(*machine_.program.symbols.at(grid.request.kernel->symbol).function),
        chosen_(machine_.rehearsal ? std::span(machine_.rehearsal->blocks)
                                   : std::span<std::uint64_t>()),
        total_(chosen_.empty() ? block_count(grid.request) : chosen_.size()) {}

  void run() {
    renew_budget();
    const bool watches = machine_.rehearsal
                             ? machine_.rehearsal->overlaps_blocks
                             : watches_other_blocks(machine_.program, *grid_.request.kernel);
    const std::uint64_t at_once = watches ? std::min(kOverlappingBlocks, capacity()) : 1;
    if (!machine_.shortcuts && chosen_.empty() && !grid_.request.cooperative)
      before_block_0_ = std::min(at_once, total_) - 1;
    while (!resident_.empty() || has_next()) {
      polled_ = false;
      bool ran = false;
      // Block 0 starts when those before it have ended, or all wait.
      const std::uint64_t wave = started_ < before_block_0_ ? before_block_0_ : at_once;
      if (resident_.empty())
        while (resident_.size() < wave && has_next()) ran |= run_block(start_block());
      for (std::size_t at = resident_.size(); at-- > 0;) ran |= run_block(*resident_[at]);
      for (Block* block : resident_) block->resident = block->live_warps != 0;
      if (std::erase_if(resident_, [](Block* block) { return !block->resident; }) > 0)
        renew_budget();

      const bool impatient = polled_ && grid_.executed > last_start_ + kPatience;
      if ((!ran || impatient) && resident_.size() < capacity() && has_next())
        start_block();
      else if (!ran)
        idle();
    }
  }

 private:
  [[noreturn]] void hang(const Incident& cause) const {
    announce(grid_, cause);
    throw Stop{Fault::hang};
  }

  std::uint64_t next_in_grid() const {
    return started_ <= before_block_0_ ? (started_ + 1) % (before_block_0_ + 1) : started_;
  }

  bool has_next() {
    if (next_ || started_ == total_) return next_.has_value();
    if (machine_.rehearsal && grid_.executed > machine_.rehearsal->instructions)
      throw Stop{Fault::hang};
    next_ = machine_.shortcuts ? machine_.shortcuts->next_block(grid_)
            : chosen_.empty()  ? next_in_grid()
                               : chosen_[started_];
    return next_.has_value();
  }

  void renew_budget() {
    if (grid_.loop_watch) end_loop_watch(grid_);
    grid_.deadline =
        machine_.rehearsal
            ? machine_.rehearsal->instructions
            : grid_.executed + std::min(machine_.options.instruction_budget, ~Word{0} / 2);
  }

  std::uint64_t capacity() const {
    const LaunchRequest& request = grid_.request;
    if (request.cooperative) return total_;
    const std::uint64_t shared = request.kernel->static_shared_bytes + request.dynamic_shared_bytes;
    const Card& card = machine_.options.card;
    const unsigned registers = request.kernel->resources.registers;
    return std::max(
        resident_blocks(card, grid_.block_threads, shared, registers) * card.multiprocessors, 1);
  }

  Block& free_seat() {
    for (const auto& block : machine_.blocks)
      if (!block->resident) return *block;
    machine_.blocks.push_back(std::make_unique<Block>());
    machine_.blocks.back()->seat = machine_.blocks.size() - 1;
    return *machine_.blocks.back();
  }

  Block& start_block() {
    Block& block = free_seat();
    const unsigned warps = warps_in(grid_.block_threads);
    block.resident = true;
    block.index = *std::exchange(next_, {});
    ++started_;
    block.position = position_in(grid_.request.grid, block.index);
    block.generation = ++machine_.generations;
    block.barriers_passed = 0;
    block.stalled_turns = 0;
    block.live_warps = first_lanes(warps);
    if (block.warps.size() < warps) block.warps.resize(warps);
    for (unsigned index = 0; index < warps; ++index) start_warp(block, index);
    for (Observer* observer : machine_.observers) observer->block_began(block);
    if (machine_.shortcuts) machine_.shortcuts->block_began(block);
    resident_.push_back(&block);
    last_start_ = grid_.executed;
    return block;
  }

  void start_warp(Block& block, unsigned index) {
    Warp& warp = block.warps[index];
    warp.grid = &grid_;
    warp.block = &block;
    warp.index = index;
    warp.live = first_lanes(grid_.block_threads - index * kWarpSize);
    warp.arrived = {};
    warp.polling = {};
    warp.copies.clear();
    warp.parked.push_back({&open_frame(warp, kernel_, warp.live), 0, warp.live});
  }

  bool run_block(Block& block) {
    bool ran = false;
    bool asleep = false;
    for (const int index : EachLane{block.live_warps}) {
      Warp& warp = block.warps[index];
      ran |= take_turn(warp);
      polled_ |= warp.polling.in_this_turn;
      asleep |= waiting_lanes(warp, Wait::memory) != 0;
    }
    if (!ran && !asleep && block.live_warps != 0) hang(Deadlock{block});
    const bool stalled = asleep && !can_run(block);
    block.stalled_turns = stalled ? block.stalled_turns + 1 : 0;
    return ran;
  }

  // Every thread that can run is spinning. A loop may yet count its tries or watch the clock, so
  // all go round again; if that leaves every register as it was, it always will.
  void idle() {
    idle_rounds_ = grid_.changes == changes_when_idle_ ? idle_rounds_ + 1 : 0;
    changes_when_idle_ = grid_.changes;
    machine_.clock += kIdleCycles;
    if (idle_rounds_ >= 16 && std::has_single_bit(idle_rounds_)) before_ = fingerprint(resident_);
    if (idle_rounds_ > 16 && std::has_single_bit(idle_rounds_ - 1) &&
        fingerprint(resident_) == before_)
      hang(EndlessWait{resident_, total_ - started_});
    for (Block* block : resident_)
      for (Warp& warp : block->warps) wake(warp, waiting_lanes(warp, Wait::memory));
  }

  Grid& grid_;
  Machine& machine_;
  const ptx::Function& kernel_;
  std::span<std::uint64_t> chosen_;
  std::uint64_t total_;
  std::uint64_t started_ = 0;
  std::uint64_t before_block_0_ = 0;  // How many blocks start before it.
  std::optional<std::uint64_t> next_;
  std::uint64_t last_start_ = 0;
  std::vector<Block*> resident_;
  bool polled_ = false;
  std::uint64_t idle_rounds_ = 0;
  std::uint64_t changes_when_idle_ = 0;
  std::uint64_t before_ = 0;
};

void number_threads(Grid& grid) {
  Machine& machine = grid.machine;
  machine.block_shape = grid.request.block;
  for (unsigned thread = 0; thread < grid.block_threads; ++thread) {
    const std::array position = position_in(machine.block_shape, thread);
    for (const int axis : {0, 1, 2})
      machine.thread_positions[axis][thread / kWarpSize][thread % kWarpSize] = position[axis];
  }
}

void prepare_memory(Machine& machine, const LaunchRequest& request) {
  machine.dynamic_shared.bytes = request.dynamic_shared_bytes;

  Region& parameters = machine.parameters;
  parameters.space = Space::parameter;
  parameters.base = kParameterWindow + slot_address(0);
  parameters.size = request.parameters.size();
  if (!provide(parameters, parameters.size)) throw std::bad_alloc();
  std::transform(request.parameters.begin(), request.parameters.end(), parameters.data,
                 std::to_integer<std::uint8_t>);
  mark_set(parameters, 0, parameters.size);

  if (!request.cooperative) return;
  if (machine.grid_workspace == 0)
    machine.grid_workspace =
        machine.memory.allocate(MemoryKind::variable, kWorkspaceBytes, 0, "grid barrier")->base;
  machine.memory.fill(machine.grid_workspace, 0, kWorkspaceBytes);
}

}  // namespace

LaunchResult run_launch(Machine& machine, const LaunchRequest& request) {
  if (std::exchange(machine.has_fetched, false))
    std::fill(machine.last_accesses.begin(), machine.last_accesses.end(),
              std::array<LastAccess, 2>{});
  Grid grid{machine, request, request.block[0] * request.block[1] * request.block[2]};
  if (machine.block_shape != request.block) number_threads(grid);
  prepare_memory(machine, request);
  for (Observer* observer : machine.observers) observer->launch_began(grid);

  LaunchResult result;
  try {
    Scheduler(grid).run();
  } catch (const Stop& stop) {
    result.fault = stop.fault;
    machine.blocks.clear();
    machine.last_accesses.clear();
  }
  if (grid.loop_watch) end_loop_watch(grid);
  if (!machine.rehearsal) machine.clock += grid.executed;
  result.executed = grid.executed;
  for (Observer* observer : machine.observers) observer->launch_ended(grid, result);
  return result;
}

}  // namespace warpbook::sim::gpu
