#include "sim/count/profiler.hpp"

namespace warpbook::sim::gpu {

Profiler::Line& Profiler::line(LineId id) {
  return id < lines_.size() && lines_[id] ? *lines_[id] : add_line(id);
}

[[gnu::noinline]] Profiler::Line& Profiler::add_line(LineId id) {
  if (id >= lines_.size()) lines_.resize(id + 1);
  return *(lines_[id] = std::make_unique<Line>());
}

void Profiler::add(Line& line, Counter counter, std::uint64_t amount) {
  line.counters[counter] += amount;
  launch_[counter] += amount;
}

[[gnu::flatten]] void Profiler::accessed(const Access& access) {
  const Space space = access.region->space;
  if (!access.counted || space == Space::parameter) return;
  Line& counts = line(access.op.line);
  if (space == Space::constant) return add(counts, Counter::constant_loads, access.first);
  if (space == Space::local) return add(counts, Counter::local_accesses, access.first);
  if (access.op.read_only_path && space == Space::global)
    add(counts, Counter::readonly_loads, access.first);
  if (access.order != Order::weak && space == Space::global) count_handovers(access, counts);

  const Cost cost = costs_.of(access);
  const unsigned lanes = lane_count(access.lanes);
  Traffic& traffic = counts.traffic[space == Space::shared][static_cast<int>(access.direction)];
  traffic.requests += access.first;
  traffic.transactions += cost.transactions;
  traffic.conflicts += cost.conflicts;
  traffic.amount += access.direction == Direction::atomic ? lanes : lanes * access.bytes;
  // Of equally costly accesses, one with more lanes shows the pattern better.
  const unsigned rank = cost.transactions * (kWarpSize + 1) + lanes;
  if (rank > traffic.sample_rank) take_sample(access, rank, traffic);
}

[[gnu::noinline]] void Profiler::take_sample(const Access& access, unsigned rank,
                                             Traffic& traffic) {
  traffic.sample_rank = rank;
  traffic.sample = sample_of(access);
}

[[gnu::noinline]] void Profiler::count_handovers(const Access& access, Line& line) {
  const Handovers::Counts counts = handovers_.of(access);
  add(line, Counter::chained_waits, counts.chained_waits);
  add(line, Counter::early_waits, counts.early_waits);
  add(line, Counter::relays, counts.relays);
  add(line, Counter::polled_bytes, counts.polled_bytes);
  if (is_draw(access)) busy_warps_.drew(access);
}

void Profiler::count_traffic(Line& line) {
  using enum Counter;
  const auto take = [&](Counter counter, std::uint64_t& sum) {
    add(line, counter, std::exchange(sum, 0));
  };
  auto& [global, shared] = line.traffic;
  for (const bool store : {false, true}) {
    take(store ? global_store_requests : global_load_requests, global[store].requests);
    take(store ? global_store_sectors : global_load_sectors, global[store].transactions);
    take(store ? global_store_bytes : global_load_bytes, global[store].amount);
    take(store ? shared_store_requests : shared_load_requests, shared[store].requests);
    take(store ? shared_store_wavefronts : shared_load_wavefronts, shared[store].transactions);
    take(store ? shared_store_conflicts : shared_load_conflicts, shared[store].conflicts);
    take(store ? shared_store_bytes : shared_load_bytes, shared[store].amount);
  }
  constexpr int kAtomic = static_cast<int>(Direction::atomic);
  take(global_atomics, global[kAtomic].amount);
  take(global_atomic_sectors, global[kAtomic].transactions);
  take(shared_atomics, shared[kAtomic].amount);
  take(shared_atomic_conflicts, shared[kAtomic].conflicts);
}

void Profiler::block_began(const Block& block) {
  handovers_.block_began(block);
  busy_warps_.block_began(block);
}

void Profiler::executed(const Warp& warp, std::span<const Op> ops, Lanes lanes) {
  busy_warps_.executed(warp, ops.size());
  const Routine* routine = warp.path.frame->routine;
  if (routines_.empty() || routines_.back() != routine) note_routine(*routine);
  for (Tally* tally : {&tallies_[2 * ops.front().id], &tallies_[2 * ops.back().id + 1]}) {
    ++tally->executions;
    tally->active_lanes += lane_count(lanes);
  }
}

void Profiler::note_routine(const Routine& routine) {
  if (std::find(routines_.begin(), routines_.end(), &routine) != routines_.end()) return;
  routines_.push_back(&routine);
  tallies_.resize(std::max<std::size_t>(tallies_.size(), 2 * (routine.ops.back().id + 1)));
}

void Profiler::noticed(const Incident& incident) {
  if (const auto* branch = std::get_if<Divergence>(&incident))
    add(line(branch->op.line), Counter::divergent_branches, 1);
}

void Profiler::count_instructions(const Routine& routine) {
  Tally running;
  const Line* previous = nullptr;
  for (const Op& op : routine.ops) {
    const Tally began = std::exchange(tallies_[2 * op.id], {});
    const Tally ended = std::exchange(tallies_[2 * op.id + 1], {});
    const Tally own{running.executions + began.executions,
                    running.active_lanes + began.active_lanes};
    running = {own.executions - ended.executions, own.active_lanes - ended.active_lanes};
    if (own.executions == 0 || !op.source) continue;
    Line& counts = line(op.line);
    if (std::exchange(previous, &counts) != &counts) count_traffic(counts);
    for (const Counter counter : op.tallies) add(counts, counter, own.executions);
    add(counts, Counter::warp_instructions, own.executions);
    add(counts, Counter::active_lanes, own.active_lanes);
  }
}

void Profiler::launch_ended(const Grid&, LaunchResult& result) {
  for (const Routine* routine : routines_) count_instructions(*routine);
  routines_.clear();
  handovers_.launch_ended();
  result.counters = std::exchange(launch_, {});
  result.busy_warps = busy_warps_.launch_ended();
}

std::vector<LineProfile> Profiler::line_profiles(const SourceMap& source) const {
  std::vector<LineProfile> profiles;
  for (LineId id = 0; id < lines_.size(); ++id) {
    if (!lines_[id]) continue;
    profiles.push_back({source[id], lines_[id]->counters});
    for (const auto& space : lines_[id]->traffic)
      for (const Traffic& traffic : space)
        if (traffic.sample_rank != 0) profiles.back().samples.push_back(traffic.sample);
  }
  std::sort(profiles.begin(), profiles.end(),
            [](const LineProfile& a, const LineProfile& b) { return a.where < b.where; });
  return profiles;
}

}  // namespace warpbook::sim::gpu
