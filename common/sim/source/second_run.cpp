#include "sim/source/second_run.hpp"

#include <fmt/core.h>

#include "sim/device/exec/executor.hpp"
#include "sim/ptx/parse.hpp"
#include "sim/source/moments.hpp"
#include "sim/source/tracing.hpp"

namespace warpbook::sim::gpu {
namespace {

// All are in warp instructions of debug PTX. A launch gets half of what its kernel has left.
constexpr std::uint64_t kKernelChecks = 160'000;
constexpr std::uint64_t kLeastCheck = 10'000;
constexpr std::uint64_t kMomentInstructions = 5'000'000;
constexpr std::uint64_t kHangInstructions = 200'000;
constexpr std::uint64_t kTraceInstructions = 100'000'000;

// The edges come first, where threads run out of work.
std::vector<std::uint64_t> blocks_to_check(const LaunchRequest& request) {
  constexpr std::uint64_t kMostBlocks = 1024;
  const std::uint64_t count = block_count(request), across = request.grid[0];
  std::vector<std::uint64_t> blocks;
  const auto add = [&](std::uint64_t block) {
    if (std::ranges::count(blocks, block) == 0) blocks.push_back(block);
  };
  for (const std::uint64_t block :
       {count - 1, std::uint64_t{0}, across - 1, count - across, count / 2})
    add(block);
  const std::vector<std::uint64_t> edges = blocks;
  for (std::uint64_t block = 1; block < std::min(count, kMostBlocks); ++block)
    if (std::ranges::count(edges, block) == 0) blocks.push_back(block);
  return blocks;
}

std::optional<std::uint64_t> index_of(const Position& at, const Position& shape) {
  if (at[0] >= shape[0] || at[1] >= shape[1] || at[2] >= shape[2]) return std::nullopt;
  return (std::uint64_t{at[2]} * shape[1] + at[1]) * shape[0] + at[0];
}

}  // namespace

Machine* SecondRun::debug_machine(const LaunchRequest& request) {
  const DeviceOptions& options = optimised_.options;
  if (request.kernel->is_library || !options.debug_ptx) return nullptr;
  if (!std::exchange(has_loaded_, true)) {
    try {
      auto machine = std::make_unique<Machine>(options, optimised_.memory);
      load_program(machine->program, ptx::parse(options.debug_ptx()), options, machine->memory,
                   &optimised_.program);
      checks_ = std::make_unique<SourceChecks>(*machine);
      debug_ = std::move(machine);
    } catch (const ptx::Error&) {
      return nullptr;  // As for a program that has none.
    }
  }
  if (!debug_) return nullptr;
  const auto symbol = debug_->program.symbols.find(request.kernel->symbol);
  const bool has_kernel = symbol != debug_->program.symbols.end() && symbol->second.function &&
                          symbol->second.function->defined;
  return has_kernel ? debug_.get() : nullptr;
}

PointerNames SecondRun::pointers(const LaunchRequest& request) {
  return debug_machine(request) ? pointers_of(debug_->program, request) : PointerNames{};
}

// Then none of them can be left out.
bool SecondRun::blocks_meet(const LaunchRequest& request) {
  return request.cooperative || watches_other_blocks(optimised_.program, *request.kernel);
}

std::vector<std::uint64_t> SecondRun::only(const LaunchRequest& request, std::uint64_t block) {
  return blocks_meet(request) ? std::vector<std::uint64_t>{} : std::vector{block};
}

SecondRun::Outcome SecondRun::run(Machine& machine, const LaunchRequest& request,
                                  Rehearsal rehearsal, Observer* observer, bool wants_fingerprint) {
  std::vector<Observer*> observers(observer != nullptr, observer);
  undo_.begin(~std::uint64_t{0});
  machine.observers.swap(observers);
  machine.undo = &undo_;
  rehearsal.overlaps_blocks = watches_other_blocks(optimised_.program, *request.kernel);
  machine.rehearsal = &rehearsal;
  const Outcome outcome{run_launch(machine, request), wants_fingerprint ? undo_.fingerprint() : 0};
  machine.rehearsal = nullptr;
  machine.undo = nullptr;
  machine.observers.swap(observers);
  undo_.swap();
  for (const Address address : rehearsal.allocated) machine.memory.release(address, 0);
  return outcome;
}

// Whether the block writes anything else when its unset variables hold other bits.
bool SecondRun::depends_on_unset(const LaunchRequest& request, std::uint64_t block) {
  const auto outcome_with = [&](Word bits) {
    return run(*debug_, request, {only(request, block), kMomentInstructions, bits}, nullptr, true);
  };
  const Outcome usual = outcome_with(0);
  if (usual.result.fault != Fault::none) return false;
  // Large, and of either sign, as integers and as floats.
  return std::ranges::any_of(
      std::array<Word, 2>{0x7a5a'7a5a'7a5a'7a5a, 0xe5a5'e5a5'e5a5'e5a5}, [&](Word bits) {
        const Outcome other = outcome_with(bits);
        return other.result.fault != Fault::none || other.writes != usual.writes;
      });
}

std::vector<Report> SecondRun::check(const LaunchRequest& request) {
  std::uint64_t& spent = spent_[request.kernel];
  const std::uint64_t instructions = (kKernelChecks - std::min(spent, kKernelChecks)) / 2;
  if (instructions < kLeastCheck || !debug_machine(request)) return {};
  const Rehearsal rehearsal{
      blocks_meet(request) ? std::vector<std::uint64_t>{} : blocks_to_check(request), instructions,
      0, kMomentInstructions};
  spent +=
      std::max(run(*debug_, request, rehearsal, checks_.get()).result.executed, kLeastCheck / 2);
  std::vector<Report> reports = checks_->take();
  for (Report& report : reports)
    if (report.topic == Topic::unset_local && report.is_warning)
      report.is_warning = !depends_on_unset(request, report.cue->block);
  return reports;
}

std::optional<std::vector<Report>> SecondRun::skips_in(const LaunchRequest& request,
                                                       std::uint64_t block) {
  if (!debug_machine(request)) return std::nullopt;
  SourceChecks checks(*debug_);
  const Fault fault =
      run(*debug_, request, {only(request, block), kMomentInstructions}, &checks).result.fault;
  std::vector<Report> skips = checks.take();
  std::erase_if(skips, [](const Report& report) {
    return report.topic != Topic::barrier && report.topic != Topic::warp_mask;
  });
  return fault == Fault::none || !skips.empty() ? std::optional(skips) : std::nullopt;
}

void SecondRun::find_moment(const LaunchRequest& request, Report& report) {
  if (!debug_machine(request)) return;
  MomentFinder finder(report);
  run(*debug_, request,
      {only(request, report.cue->block),
       report.cue->at == Cue::At::hang ? kHangInstructions : kMomentInstructions},
      &finder);
}

std::optional<Trace> SecondRun::trace(const LaunchRequest& request, const Focus& focus) {
  const std::uint64_t launch = optimised_.memory.launches;
  if (focus.launch != 0 && focus.launch != launch) return std::nullopt;
  Trace trace{focus, request.kernel->name, request.grid, request.block};
  trace.focus.launch = launch;
  const auto block = index_of(focus.block, request.grid),
             thread = index_of(focus.thread, request.block);
  if (!block || !thread) {
    trace.problem = fmt::format("has no such {}", block ? "thread" : "block");
  } else if (!debug_machine(request)) {
    trace.problem = request.kernel->is_library ? "is a library's" : "does not compile with nvcc -G";
  } else {
    TraceWriter writer(trace, *block, *thread);
    const Fault fault =
        run(*debug_, request, {only(request, *block), kTraceInstructions}, &writer).result.fault;
    trace.is_cut_short |= fault == Fault::hang;
    if (fault == Fault::unsupported)
      trace.problem = "uses something in its debug PTX that the simulator lacks";
    if (focus.on == Focus::On::barriers && trace.arrays.empty() && trace.problem.empty())
      trace.problem = "uses no shared memory in that block";
    if (focus.on != Focus::On::barriers && trace.steps.empty() && trace.problem.empty())
      trace.problem = focus.on == Focus::On::line
                          ? "has no load, store or new value on that line in that warp"
                          : "has nothing for that thread to do";
  }
  return trace;
}

std::set<LineId> SecondRun::dropped_reads(const LaunchRequest& request, std::uint64_t instructions,
                                          const ContestedBytes& contested, std::set<LineId> lines) {
  DroppedReadCheck check(contested, lines);
  if (run(optimised_, request, {{}, 2 * instructions}, &check).result.fault != Fault::none)
    return {};
  return lines;
}

}  // namespace warpbook::sim::gpu
