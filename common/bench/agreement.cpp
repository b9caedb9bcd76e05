#include "bench/agreement.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "lab/build.hpp"
#include "lab/verdict.hpp"
#include "profile/nsight.hpp"

namespace warpbook::bench {

sim::Counters simulated_counts(const lab::StageFile& file, int multiprocessors) {
  const lab::Problem problem = lab::profile_problem(*file.lab);
  const lab::Outcome outcome =
      lab::simulate_stage(lab::built_program(file), problem,
                          {.multiprocessors = multiprocessors,
                           .time_limit = lab::kCaseTimeLimit,
                           .access = {.memory_bytes = lab::kCaseMemoryLimit}});
  if (const lab::Status status = lab::judge(file, problem, outcome).status;
      status != lab::Status::passed)
    throw SystemError(
        fmt::format("{} cannot be counted: {}", file.source.string(), name_of(status)));
  sim::Counters total;
  const auto& launches = outcome.record.launches;
  const std::size_t counted = std::min<std::size_t>(launches.size(), profile::kNsightLaunches);
  for (std::size_t i = 0; i < counted; ++i) total += launches[i].counters;
  total[sim::Counter::launches] = counted;
  return total;
}

// The program carries the very PTX that the simulator runs, which the driver assembles for its card.
sim::Counters measured_counts(const lab::StageFile& file) {
  lab::StageFile with_ptx = file;
  with_ptx.flags.push_back(
      fmt::format("-gencode=arch=compute_{0},code=compute_{0}", lab::BuildTarget{}.architecture));
  const toolchain::Program program = lab::built_program(with_ptx);
  const io::ScratchFolder scratch;
  lab::save_problem(lab::profile_problem(*file.lab), scratch / "problem");
  return profile::count_with_nsight(
      {program.executable, "solve", scratch / "problem", scratch / "answer"});
}

}  // namespace warpbook::bench
