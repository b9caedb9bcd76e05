#include "lab/estimate.hpp"

#include <fmt/core.h>

#include "io/parallel.hpp"
#include "lab/build.hpp"

namespace warpbook::lab {
namespace {

// For host code that waits for a result which a sample never gives.
constexpr std::chrono::seconds kSampleTimeLimit{30};

void divide(sim::Estimate& estimate, double steps) {
  const double change = 1 / steps - 1;
  for (double* amount : {&estimate.seconds, &estimate.device_seconds, &estimate.whole_seconds,
                         &estimate.operations, &estimate.dram_bytes})
    *amount /= steps;
  estimate.parts.add(estimate.parts, change);
  estimate.bounds.add(estimate.bounds, change);
  for (sim::KernelEstimate& kernel : estimate.kernels) {
    kernel.launches /= steps;
    kernel.total.seconds /= steps;
    kernel.total.bounds.add(kernel.total.bounds, change);
  }
  for (sim::LineTime& line : estimate.lines) line.seconds /= steps;
  for (sim::Advice& advice : estimate.advice) advice.seconds /= steps;
}

// An operation takes at least half of a multiply-add. The input is read at least once.
double least_seconds(const Benchmark& benchmark, const Problem& problem, const Answer& answer,
                     const sim::Rates& rates) {
  const double work = benchmark.work(problem, answer);
  const double bytes = benchmark.unit == "B" ? work : problem.bytes();
  const double operations = benchmark.unit == "op" ? work : 0;
  const double per_byte = bytes > rates.card.l2_bytes ? rates.dram_read_byte : rates.l2_read_byte;
  constexpr double kTermsInTensorProduct = 16 * 8 * 16;
  const double per_term = benchmark.on_tensor_cores ? rates.tensor.interval / kTermsInTensorProduct
                                                    : rates.fp32.interval / sim::Card::kWarpSize;
  return std::max(bytes * per_byte, operations / 2 * per_term / rates.card.multiprocessors) /
         rates.hertz;
}

// The input has to go up the link and the answer down, at best from pinned memory and at once.
double least_link_seconds(const Problem& problem, const Answer& answer, const sim::Rates& rates) {
  return std::max(problem.bytes() * rates.upload[0].per_byte,
                  answer.bytes() * rates.download[0].per_byte);
}

bool downloads_between_launches(const sim::Estimate& estimate) {
  const auto kind_is = [](const char* kind) {
    return [=](const sim::Span& span) { return span.kind == kind; };
  };
  const auto launch = std::ranges::find_if(estimate.timeline, kind_is("launch"));
  return std::any_of(std::find_if(launch, estimate.timeline.end(), kind_is("download")),
                     estimate.timeline.end(), kind_is("launch"));
}

BuiltStage built_for(const StageFile& file, const profile::CardFile& card) {
  BuiltStage built = build_stage(file);
  if (built.source.find("__CUDA_ARCH__") == std::string::npos ||
      card.rates().card.architecture < toolchain::kModernArchitecture)
    return built;
  return build_stage(file, {.architecture = toolchain::kModernArchitecture});
}

}  // namespace

const Benchmark* estimate_benchmark(const Lab& lab) {
  for (const Benchmark& benchmark : lab.benchmarks)
    if (!benchmark.estimate_sizes.empty()) return &benchmark;
  return nullptr;
}

std::size_t estimate_size(const Lab& lab, int stage) {
  const Benchmark* benchmark = estimate_benchmark(lab);
  if (!benchmark) return 0;
  const std::vector<std::size_t>& sizes = benchmark->estimate_sizes;
  return sizes[std::min<std::size_t>(stage, sizes.size() - 1)];
}

std::string problem_text(const Lab& lab, const Benchmark* benchmark, std::size_t size) {
  if (!benchmark || size == 0) return "the case " + lab.profile_case;
  return benchmark->describe(size) + (benchmark->steps ? ", one step" : "");
}

SizedProblem sized_problem(const Lab& lab, const Benchmark* benchmark, std::size_t size) {
  std::string text = problem_text(lab, benchmark, size);
  if (!benchmark || size == 0) return {.text = std::move(text), .problem = profile_problem(lab)};
  Random random(kDefaultSeed);
  return {benchmark, size, std::move(text), benchmark->make(random, size)};
}

StageEstimate estimate_stage(const StageFile& file, const SizedProblem& sized,
                             const profile::CardFile& card) {
  StageEstimate result{card.name, sized.text, sized.size};
  const BuiltStage built = built_for(file, card);
  if (!built) return {card.name, sized.text, sized.size, "it does not build"};
  const Benchmark* benchmark = sized.benchmark;
  Outcome outcome = simulate_stage(
      built.program, sized.problem,
      {.time_limit = benchmark ? kSampleTimeLimit : kCaseTimeLimit,
       .access = {.memory_bytes =
                      kCaseMemoryLimit + sim::Card::kMemoryBytes + 16 * sized.problem.bytes()},
       .estimating = benchmark ? profile::Estimating::from_sample : profile::Estimating::whole,
       .card = &card,
       .uploads_flush_cache = benchmark && benchmark->flush_cache,
       .estimates_whole_call = benchmark && benchmark->clock == Clock::whole_call});
  if (!outcome.answer || !outcome.record.estimate || !outcome.record.findings.empty()) {
    const std::vector<sim::Finding>& findings = outcome.record.findings;
    result.unavailable_because = findings.empty() ? outcome.failure : findings.front().message;
    return result;
  }
  sim::Estimate& estimate = result.estimate = std::move(*outcome.record.estimate);
  if (!benchmark) return result;

  const double steps =
      benchmark->steps ? std::max(benchmark->steps(sized.problem, *outcome.answer), 1.0) : 1;
  divide(estimate, steps);
  result.least_seconds =
      least_seconds(*benchmark, sized.problem, *outcome.answer, card.rates()) / steps;
  if (benchmark->clock == Clock::whole_call) {
    const double link = least_link_seconds(sized.problem, *outcome.answer, card.rates()) / steps;
    result.least_seconds = std::max(result.least_seconds, link);
  } else if (!benchmark->steps && downloads_between_launches(estimate)) {
    estimate.caveats.emplace_back(
        "The host reads results between launches. If they decide how many launches follow, a "
        "sample may have the wrong number.");
  }
  return result;
}

std::vector<StageEstimate> estimate_together(const std::vector<StageFile>& files,
                                             const profile::CardFile& card,
                                             std::optional<std::size_t> size) {
  const Lab& lab = *files.front().lab;
  const int first = std::ranges::min(files, {}, &StageFile::index).index;
  const SizedProblem problem =
      sized_problem(lab, estimate_benchmark(lab), size.value_or(estimate_size(lab, first)));
  std::vector<StageEstimate> estimates(files.size());
  io::parallel_for(files.size(),
                   [&](std::size_t i) { estimates[i] = estimate_stage(files[i], problem, card); });
  const auto failed = std::ranges::find_if(estimates, std::logical_not{});
  if (failed == estimates.end() || problem.size == 0) return estimates;

  const std::string caveat = fmt::format(
      "This problem is too small to fill the card. A sample on {} gave no estimate: {}.",
      problem.text, failed->unavailable_because);
  estimates = estimate_together(files, card, 0);
  for (StageEstimate& each : estimates) each.estimate.caveats.push_back(caveat);
  return estimates;
}

}  // namespace warpbook::lab
