#include "lab/runner.hpp"

#include <fmt/core.h>

#include <csignal>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "profile/gpu.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::lab {
namespace {

namespace fs = std::filesystem;

Outcome collect(const Problem& problem, const fs::path& answer, const io::Completion& completion,
                bool is_last = true) {
  Outcome outcome{.output = completion.output, .used_up_its_time = completion.signal == SIGXCPU};
  const bool answered = fs::exists(answer) && fs::file_size(answer) > 0;
  if (completion.signal == SIGXFSZ) {
    outcome.failure = "the stage made too many launches and copies to record, or too large a file";
  } else if (!completion.succeeded() && (is_last || !answered)) {
    outcome.failure = "the stage " + completion.describe();
    if (completion.exceeded_bytes > 0)
      outcome.failure += fmt::format(". {}", toolchain::kRunawayAdvice);
  } else if (!answered) {
    outcome.failure = "the stage ended the program instead of returning its answer";
  } else {
    try {
      outcome.answer = problem.read_answer(answer);
    } catch (const wire::Malformed& error) {
      outcome.failure = fmt::format("the stage's answer cannot be read: {}", error.what());
    }
  }
  return outcome;
}

// A sandbox can only be given files that exist.
fs::path empty_file(fs::path path) {
  io::write_file(path, "");
  return path;
}

fs::path answer_file(const io::ScratchFolder& scratch, std::size_t index) {
  return scratch / fmt::format("answer{}", index);
}

// Saves the problems, and returns the command line that solves them.
std::vector<std::string> solve_arguments(const toolchain::Program& program,
                                         const std::vector<Problem>& problems,
                                         const io::ScratchFolder& scratch) {
  std::vector<std::string> arguments{program.executable, "solve"};
  for (std::size_t i = 0; i < problems.size(); ++i) {
    const fs::path problem_file = scratch / fmt::format("problem{}", i);
    save_problem(problems[i], problem_file);
    arguments.insert(arguments.end(), {problem_file, answer_file(scratch, i)});
  }
  return arguments;
}

io::Completion run_with_gpu(const toolchain::Program& program, toolchain::Access access,
                            const io::Command& command) {
  access.occupant = toolchain::Occupant::stage_on_gpu;
  io::Completion completion = toolchain::run_in(program.sandbox, access, command);
  if (!completion.succeeded()) profile::require_working_gpu();
  return completion;
}

}  // namespace

void save_problem(const Problem& problem, const fs::path& path) try {
  wire::save(problem.arrays(), path);
} catch (const std::system_error& error) {
  throw SystemError(error.what());
}

Outcome simulate_stage(const toolchain::Program& program, const Problem& problem,
                       profile::SimulationOptions options) {
  const io::ScratchFolder scratch;
  save_problem(problem, scratch / "problem");
  options.arguments = {"solve", scratch / "problem", scratch / "answer"};
  options.access.readable = {scratch / "problem"};
  options.access.writable = {empty_file(scratch / "answer")};
  profile::Simulation simulation = profile::simulate(program, options);
  Outcome outcome = collect(problem, scratch / "answer", simulation.completion);
  outcome.record = std::move(simulation.record);
  outcome.transcript = std::move(simulation.transcript);
  outcome.stacks = std::move(simulation.stacks);
  return outcome;
}

std::vector<Outcome> run_on_gpu(const toolchain::Program& program,
                                const std::vector<Problem>& problems, std::uint64_t memory_bytes,
                                std::optional<std::chrono::seconds> time_limit) {
  const io::ScratchFolder scratch;
  const io::Completion completion = run_with_gpu(
      program, {.memory_bytes = memory_bytes},
      {.arguments = solve_arguments(program, problems, scratch), .time_limit = time_limit});

  std::vector<Outcome> outcomes;
  for (std::size_t i = 0; i < problems.size() && (i == 0 || outcomes.back().answer); ++i)
    outcomes.push_back(
        collect(problems[i], answer_file(scratch, i), completion, i + 1 == problems.size()));
  return outcomes;
}

std::optional<std::string> sanitize_on_gpu(const toolchain::Program& program,
                                           const std::vector<Problem>& problems) {
  const io::ScratchFolder scratch;
  const std::vector<std::string> solve = solve_arguments(program, problems, scratch);
  for (const char* tool : {"memcheck", "racecheck", "initcheck", "synccheck"}) {
    io::Command command{.arguments = {"compute-sanitizer", "--tool", tool, "--error-exitcode=1",
                                      "--print-limit=3", "--show-backtrace=device"}};
    command.arguments.insert(command.arguments.end(), solve.begin(), solve.end());
    if (const io::Completion completion = run_with_gpu(program, {}, command);
        !completion.succeeded())
      return fmt::format("compute-sanitizer's {} says:\n{}", tool, completion.output);
  }
  return std::nullopt;
}

std::vector<std::string> TimingOptions::flags() const {
  std::vector<std::string> words;
  if (flush_cache) words.emplace_back("--flush-cache");
  if (takes_timeline) words.emplace_back("--timeline");
  return words;
}

Outcome time_on_gpu(const toolchain::Program& program, const Problem& problem,
                    TimingOptions options) {
  const io::ScratchFolder scratch;
  save_problem(problem, scratch / "problem");
  const fs::path& tracing_module = toolchain::installation().tracing_module;
  toolchain::Access access{
      .readable = {program.executable, scratch / "problem"},
      .writable = {empty_file(scratch / "answer"), empty_file(scratch / "times")}};
  if (fs::exists(tracing_module)) access.readable.push_back(tracing_module);
  io::Command command{.arguments = {program.executable, "time", scratch / "problem",
                                    scratch / "answer", scratch / "times", tracing_module}};
  std::ranges::copy(options.flags(), std::back_inserter(command.arguments));
  const io::Completion completion = run_with_gpu(program, access, command);
  Problem timed = problem;
  if (options.is_ceiling)
    timed.read_answer = [](const std::string& path) { return wire::load<harness::WorkDone>(path); };
  Outcome outcome = collect(timed, scratch / "answer", completion);
  try {
    using enum profile::DeviceWork;
    if (outcome.answer)
      outcome.timing = profile::timing_from(wire::load<harness::Times>(scratch / "times"),
                                            options.is_ceiling ? kernels_or_copies : kernels);
  } catch (const wire::Malformed& error) {
    outcome.answer.reset();
    outcome.failure = fmt::format("the stage's times cannot be read: {}", error.what());
  }
  return outcome;
}

}  // namespace warpbook::lab
