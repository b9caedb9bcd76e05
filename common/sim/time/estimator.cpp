#include "sim/time/estimator.hpp"

#include <cmath>

#include "sim/device/exec/executor.hpp"

namespace warpbook::sim::timing {
namespace {

// Effort is counted and not timed, so the estimate is the same on every machine.
constexpr double kProgramEffort = 30e6;
constexpr double kMostLaunchEffort = 1.5e6;
constexpr double kLeastLaunchEffort = 50e3;
constexpr std::uint64_t kFirstLaunches = 24;           // Of a series. After them, the gaps grow.
constexpr std::uint64_t kTracedInstructions = 64'000;  // Of a block, before it has rests.

}  // namespace

bool Estimator::is_due(Series& series, const LaunchRequest& request) {
  const std::uint64_t number = series.launches++;
  const bool is_scheduled = number >= series.next_traced;
  if (is_scheduled) series.next_traced = number + (number < kFirstLaunches ? 1 : number / 2);
  if (series.instructions == 0) return true;
  if (options_.is_sampled) return is_scheduled && spent_ < kProgramEffort;

  // New arguments or data may change everything. The second launch finds L2 warm.
  std::uint64_t signature = uploads_;
  for (const std::byte byte : request.parameters)
    signature = gpu::mix(signature, std::to_integer<int>(byte));
  series.repeats = std::exchange(series.signature, signature) == signature ? series.repeats + 1 : 0;
  return (is_scheduled || series.repeats < 2) && spent_ < kProgramEffort + executed_;
}

LaunchResult Estimator::trace(Series& series, const LaunchRequest& request) {
  gpu::Program& program = machine_.program;
  const gpu::Routine& kernel =
      routine_for(program, *program.symbols.at(request.kernel->symbol).function);
  const bool is_sampled = options_.is_sampled;
  const bool is_in_order = request.cooperative || watches_other_blocks(program, *request.kernel);
  std::vector<Anchor> anchors = choose_anchors(request.grid, is_sampled && is_in_order);
  if (is_sampled) {
    const double effort = (kProgramEffort - spent_) / (series.launches > 1 ? 64 : 8);
    stand_ins_.settle();
    sampler_.begin(request, kernel, anchors, is_in_order,
                   std::clamp(effort, kLeastLaunchEffort, kMostLaunchEffort));
    machine_.observers.push_back(&stand_ins_);
  }
  // In a sample, the loops that are cut leave little to rest from.
  tracer_.begin(std::move(anchors), block_count(request),
                (is_sampled ? kSampledBlockInstructions : kTracedInstructions) /
                    place(request, rates_.card).warps);
  machine_.observers.push_back(&tracer_);
  machine_.shortcuts = is_sampled ? &sampler_ : nullptr;
  LaunchResult result = run_launch(machine_, request);
  machine_.observers.resize(machine_.observers.size() - (is_sampled ? 2 : 1));
  spent_ += tracer_.effort() - (is_sampled ? 0 : result.counters[Counter::warp_instructions]);

  if (is_sampled) {
    stand_ins_.finish(1.0 * block_count(request) / sampler_.blocks_run());
    if (result.fault != Fault::none && result.fault != Fault::unsupported) {
      ledger_.add_caveat("A sample of " + request.kernel->name +
                         " did not come to its end, so the kernel may take far longer.");
      result.fault = Fault::none;
    }
  }
  LaunchTrace launch = tracer_.finish();
  if (!launch.anchors.empty()) profile(series, launch, request);
  return result;
}

Traffic Estimator::model(LaunchTrace& trace, const LaunchRequest& request, BlockProfile& profile) {
  Traffic traffic = pass_caches(trace, request, assembly_, l2_, rates_, profile);
  for (const Anchor& anchor : trace.anchors)
    replay(trace.blocks.at(anchor.block), traffic, request.kernel->resources, assembly_, rates_,
           profile);
  add_contention(trace, block_count(request), assembly_, rates_, profile);
  take_mean(profile, trace, rates_);
  return traffic;
}

void Estimator::profile(Series& series, LaunchTrace& trace, const LaunchRequest& request) {
  BlockProfile profile;
  Traffic traffic = model(trace, request, profile);
  // If one block outlasts all the rest, its time and its lines are the launch's.
  if (trace.straggler) {
    LaunchTrace lone{{Anchor{}}, {}, trace.mean_instructions, trace.most_instructions};
    lone.blocks[0] = std::move(*trace.straggler);
    LaunchRequest one_block = request;
    one_block.grid = {1, 1, 1};
    BlockProfile own;
    model(lone, one_block, own);
    profile.slowest = 0;
    if (own.slowest > time_launch(profile, 1, request, rates_).estimate.seconds * rates_.hertz)
      profile = std::move(own);
  }

  if (trace.has_polled || request.cooperative)
    profile.unmodelled.push_back("waits for other blocks");
  for (const auto& [region, misses] : traffic.misses)
    if (region->host_writes()) profile.unmodelled.push_back("uses managed or pinned memory");
  for (const char* what : profile.unmodelled)
    ledger_.add_caveat("The kernel " + request.kernel->name + " " + what +
                       ", which the model leaves out.");
  series.profile = std::move(profile);
  series.instructions = trace.mean_instructions;
  series.footprint = std::move(traffic.footprint);
}

LaunchResult Estimator::launch(const LaunchRequest& request) {
  const std::uint64_t blocks = block_count(request);
  const Shape shape{request.kernel, request.block, request.dynamic_shared_bytes,
                    std::bit_width(blocks), request.launched_by};
  const auto [entry, is_new] = numbers_.try_emplace(shape, series_.size());
  Series& series = is_new ? series_.emplace_back() : series_[entry->second];

  const bool is_traced = is_due(series, request);
  LaunchResult result;
  if (is_traced)
    result = trace(series, request);
  else if (!options_.is_sampled)
    result = run_launch(machine_, request);
  const double executed = result.counters[Counter::warp_instructions];
  executed_ += executed;
  if (series.instructions == 0) return result;

  const double work =
      is_traced || options_.is_sampled ? 1 : executed / blocks / series.instructions;
  if (is_traced || request.grid != series.request.grid ||
      std::abs(work - series.work) > work / 100) {
    book(series);
    series.request = request;
    series.work = work;
    series.time = time_launch(series.profile, work, request, rates_);
  }
  ++series.unbooked;
  for (const Residency::Stay& stay : series.footprint) l2_.touch(stay);
  result.estimate = series.time.estimate;
  result.share_of_card = series.time.share;
  return result;
}

void Estimator::book(Series& series) {
  if (series.unbooked == 0) return;
  ledger_.add(series.request, series.time, std::exchange(series.unbooked, 0),
              options_.locate(series.request.launched_by), machine_.program.lines, rates_.card);
}

void Estimator::before_copy() { stand_ins_.settle(); }

void Estimator::wrote(const gpu::Region* region, std::uint64_t bytes, bool is_upload) {
  if (!region) return;
  if (bytes == region->size) stand_ins_.forget(*region);
  uploads_ += is_upload;
  l2_.touch({region->id, 1.0 * bytes});
  if (is_upload && options_.uploads_flush_cache) l2_.clear();
}

Estimate Estimator::finish() {
  for (Series& series : series_) book(series);
  return ledger_.estimate();
}

}  // namespace warpbook::sim::timing
