#include "bench/timed_program.hpp"

#include <fmt/core.h>

#include "harness/sampling.hpp"
#include "io/errors.hpp"
#include "lab/build.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::bench {
namespace {

Row untimed_row(const TimedProgram& timed, const lab::Benchmark& benchmark, std::size_t size) {
  return {.name = timed.row.name,
          .role = timed.file.role,
          .size = size,
          .size_text = timed.takes_problem ? benchmark.describe(size) : ""};
}

lab::Outcome time_reference(const lab::Lab& lab, const lab::Problem& problem) {
  lab::Outcome outcome;
  const std::vector<double> samples = harness::take_samples(
      [&] { return harness::seconds_of([&] { outcome.answer = lab.reference(problem); }); });
  outcome.timing = {.whole_call = profile::spread_of(samples)};
  return outcome;
}

Workload& workload_of(std::size_t size, const Plan& plan, Workloads& workloads) {
  lab::Random random(plan.seed);
  if (!workloads.contains(size)) workloads[size].problem = plan.benchmark->make(random, size);
  return workloads[size];
}

lab::Judgement judge_timed(const TimedProgram& timed, const lab::Outcome& outcome,
                           Workload& workload) {
  if (timed.peer_check && outcome.answer) {
    const lab::Mistake mistake = timed.peer_check(workload.problem, *outcome.answer);
    return {.status = mistake ? lab::Status::wrong_result : lab::Status::passed,
            .message = mistake.value_or("")};
  }
  if (workload.right_answer && outcome.answer == workload.right_answer) return {};
  lab::Judgement judgement = lab::judge(timed.file, workload.problem, outcome);
  if (judgement.status == lab::Status::passed) workload.right_answer = outcome.answer;
  return judgement;
}

void record_time(Row& row, lab::Clock clock, const profile::Timing& timing, double work,
                 double steps) {
  if (clock == lab::Clock::device && !timing.trace)
    throw SystemError(fmt::format("device time cannot be measured ({}); see docs/benchmarks.md",
                                  timing.untraced_because));
  const profile::Spread time =
      clock == lab::Clock::device ? timing.trace->device : timing.whole_call;
  row.time = {time.median / steps, time.least / steps, time.most / steps, time.samples};
  row.whole_call = timing.whole_call;
  row.rate = work / time.median;
}

void time_ceiling(Row& row, const TimedProgram& timed, const Plan& plan,
                  const lab::Problem& problem) {
  const lab::Outcome outcome = plan.timer(*timed.program, problem, {.is_ceiling = true});
  if (outcome.answer)
    record_time(row, timed.ceiling_clock, *outcome.timing,
                static_cast<const harness::WorkDone&>(*outcome.answer).amount, 1);
  else
    row.judgement = {lab::Status::wrong_result, outcome.failure, outcome.output};
}

void time_solver(Row& row, const TimedProgram& timed, const Plan& plan, Workload& workload) {
  const lab::Benchmark& benchmark = *plan.benchmark;
  const lab::Problem& problem = workload.problem;
  // A problem that is smaller than the lab meant it to be may fit in the cache. Only
  // device time can leave a flush out again.
  const lab::TimingOptions options{
      .flush_cache = benchmark.clock == lab::Clock::device &&
                     (benchmark.flush_cache || row.size < timed.full_size),
      .takes_timeline = benchmark.has_timelines()};
  const lab::Outcome outcome = timed.program ? plan.timer(*timed.program, problem, options)
                                             : time_reference(*plan.lab, problem);
  row.judgement = judge_timed(timed, outcome, workload);
  if (!row.has_time()) return;
  record_time(row, timed.on_host ? lab::Clock::whole_call : benchmark.clock, *outcome.timing,
              benchmark.work(problem, *outcome.answer),
              benchmark.steps ? benchmark.steps(problem, *outcome.answer) : 1);
  if (row.role == Role::stage && outcome.timing->trace)
    row.timeline = outcome.timing->trace->timeline;
}

}  // namespace

std::vector<TimedProgram> programs_of(const lab::Lab& lab, const lab::Benchmark& benchmark,
                                      const std::vector<lab::StageFile>& stages) {
  std::vector<TimedProgram> programs{{.file = {.lab = &lab, .role = Role::reference},
                                      .row = {lab::kSerialReference},
                                      .full_size = benchmark.reference_size,
                                      .on_host = true}};
  for (const lab::StageFile& stage : stages)
    programs.push_back({stage, {stage.stage_name()}, benchmark.size_for(stage.index)});
  for (const lab::Peer& peer : benchmark.peers)
    programs.push_back({.file = {.lab = &lab,
                                 .source = toolchain::installation().root / peer.source,
                                 .flags = peer.flags,
                                 .role = Role::peer},
                        .row = {peer.name},
                        .on_host = peer.on_host,
                        .peer_check = peer.check});
  for (const lab::Ceiling& ceiling : benchmark.ceilings)
    programs.push_back({.file = lab::ceiling_file(ceiling),
                        .row = {ceiling.name},
                        .takes_problem = ceiling.takes_problem,
                        .ceiling_clock = ceiling.clock});
  for (TimedProgram& timed : programs) {
    if (timed.full_size == 0) timed.full_size = benchmark.size;
    timed.row = untimed_row(timed, benchmark, timed.full_size);
  }
  return programs;
}

void build(TimedProgram& timed, const profile::Gpu& gpu) {
  if (timed.can_run()) return;
  const lab::BuiltStage built = lab::build_stage(timed.file, {gpu});
  timed.row.judgement = built.judgement;
  if (built) timed.program = built.program;
}

Row time_program(const TimedProgram& timed, std::size_t size, const Plan& plan,
                 Workloads& workloads) {
  Row row = untimed_row(timed, *plan.benchmark, size);
  plan.announce(row.name);
  if (row.role != Role::ceiling)
    time_solver(row, timed, plan, workload_of(size, plan, workloads));
  else
    time_ceiling(row, timed, plan,
                 timed.takes_problem ? workload_of(size, plan, workloads).problem : lab::Problem());
  return row;
}

// The runtime's words for cudaErrorMemoryAllocation, which a stage or the harness prints, and
// cuBLAS's for the same.
bool ran_out_of_memory(const Row& row) {
  const std::string& output = row.judgement.output;
  return output.find("out of memory") != std::string::npos ||
         output.find("resource allocation failed") != std::string::npos;
}

}  // namespace warpbook::bench
