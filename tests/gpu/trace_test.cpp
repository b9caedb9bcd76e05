// The real harness and tracing module time a stage, with the simulator and a mock for a GPU's parts.
#include <dlfcn.h>

#include "bench/timed_program.hpp"
#include "harness/timeline.hpp"
#include "io/files.hpp"
#include "lab/build.hpp"
#include "report/recording.hpp"
#include "support/driver.hpp"
#include "support/own_mounts.hpp"

namespace warpbook::testing {
namespace {

namespace fs = std::filesystem;
using toolchain::installation;

// Against the headers of the CUPTI that the tracing module was built with.
void build_mock_cupti(const fs::path& mock) {
  skip_unless(fs::exists(installation().tracing_module), "there is no CUPTI");
  Dl_info cupti{};
  REQUIRE(
      dladdr(dlsym(dlopen(installation().tracing_module.c_str(), RTLD_NOW), "cuptiActivityEnable"),
             &cupti) != 0);
  const fs::path headers = fs::path(cupti.dli_fname).parent_path().parent_path() / "include";
  check_ended(io::run({.arguments = {installation().nvcc, "-ccbin", installation().host_compiler,
                                     "-std=c++20", "-shared", "-cudart=none", "--no-device-link",
                                     "-Xcompiler=-fPIC", "-I", headers, "-o", mock,
                                     installation().root / "tests/gpu/mock_cupti.cpp"}}),
              0, {});
}

// As lab::time_on_gpu, with the simulator for the card.
lab::Outcome time_with_mock(const toolchain::Program& program, const lab::Problem& problem,
                            lab::TimingOptions options = {}) {
  const io::ScratchFolder scratch;
  lab::save_problem(problem, scratch / "problem");
  std::vector<std::string> arguments{"time", scratch / "problem", scratch / "answer",
                                     scratch / "times", installation().tracing_module};
  std::ranges::copy(options.flags(), std::back_inserter(arguments));
  const profile::Simulation run =
      profile::simulate(program, {.arguments = arguments, .counts_by_line = false});
  check_ended(run.completion, 0, {});
  return {.answer = problem.read_answer(scratch / "answer"),
          .timing = profile::timing_from(wire::load<harness::Times>(scratch / "times"),
                                         profile::DeviceWork::kernels)};
}

TEST_CASE("a trace with zero timestamps or missing records gives no device time" *
          doctest::test_suite("cupti")) {
  const io::ScratchFolder scratch;
  build_mock_cupti(scratch / "cupti.so");
  const lab::Lab& reduce = lab::find_lab(lab::all_labs(), "reduce");
  const toolchain::Program given = lab::built_program(lab::stage_file(reduce, 0, lab::Tree::labs));
  const lab::Problem problem = lab::make_problem(lab::find_case(reduce, "one-value"), 1);
  setenv("LD_PRELOAD", (scratch / "cupti.so").c_str(), 1);
  const auto timing_with = [&](const char* fault) {
    setenv("MOCK_CUPTI", fault, 1);
    return time_with_mock(given, problem).timing.value();
  };

  const profile::Trace sound = timing_with("none").trace.value();
  CHECK(sound.kernels.median * 1e6 == doctest::Approx(4));
  CHECK(sound.device.median * 1e6 == doctest::Approx(5));
  for (const char* fault : {"zeros", "no start", "no end", "dropped", "no records", "no kernels"}) {
    INFO(std::string(fault));
    const profile::Timing timing = timing_with(fault);
    CHECK(!timing.trace);
    CHECK(contains(timing.untraced_because, "CUPTI"));
  }
  unsetenv("LD_PRELOAD");
}

TEST_CASE("a whole call's first operations go from the trace into its recording, kernels joined" *
          doctest::test_suite("cupti")) {
  const io::ScratchFolder scratch;
  build_mock_cupti(scratch / "cupti.so");
  lab::Lab overlap = lab::find_lab(lab::all_labs(), "overlap");
  overlap.benchmarks.resize(1);
  lab::Benchmark& benchmark = overlap.benchmarks[0];
  benchmark.size = 100;
  benchmark.make = [&](lab::Random& random, std::size_t) {
    return lab::find_case(overlap, "room-plus-one").make(random);
  };
  const lab::StageFile last = lab::stage_file(overlap, 4, lab::Tree::solutions);
  bench::TimedProgram timed = bench::programs_of(overlap, benchmark, {last})[1];
  timed.program = lab::built_program(last);

  setenv("LD_PRELOAD", (scratch / "cupti.so").c_str(), 1);
  setenv("MOCK_CUPTI", "pipeline", 1);
  bench::Workloads workloads;
  const bench::Row row = bench::time_program(
      timed, benchmark.size, {.lab = &overlap, .benchmark = &benchmark, .timer = time_with_mock},
      workloads);
  unsetenv("LD_PRELOAD");
  REQUIRE(row.has_time());

  report::save_recording(overlap,
                         {.card = "Imaginary 1", .benchmarks = {{&overlap, &benchmark, {row}}}},
                         scratch / "recording.json");
  const std::vector<harness::Stretch> timeline =
      report::load_recording(overlap, scratch / "recording.json").benchmarks[0].rows[5].timeline;
  REQUIRE(timeline.size() == harness::kMostStretches);
  using enum harness::Stretch::Kind;
  const std::vector<harness::Stretch> expected{
      {upload, 1, 0, 9000, 9000, 1},        {upload, 1, 10'000, 19'000, 9000, 1},
      {launch, 2, 11'000, 18'000, 6000, 2}, {download, 3, 19'000, 28'000, 9000, 1},
      {upload, 1, 20'000, 29'000, 9000, 1}, {launch, 2, 21'000, 28'000, 6000, 2}};
  CHECK(std::ranges::equal(std::as_bytes(std::span(timeline).first(expected.size())),
                           std::as_bytes(std::span(expected))));
}

TEST_CASE("the link ceiling is timed by the whole call, and needs no trace") {
  const lab::Lab& overlap = lab::find_lab(lab::all_labs(), "overlap");
  const lab::Benchmark& benchmark = overlap.benchmarks[0];
  bench::TimedProgram link = bench::programs_of(overlap, benchmark, {}).back();
  link.program = lab::built_program(link.file);
  bench::Workloads workloads;
  const auto timer = [](const toolchain::Program&, const lab::Problem&, lab::TimingOptions) {
    return lab::Outcome{.answer = harness::WorkDone{8e9}, .timing = {{.whole_call = {0.25}}}};
  };
  const bench::Plan plan{.lab = &overlap, .benchmark = &benchmark, .timer = timer};
  CHECK(bench::time_program(link, benchmark.size, plan, workloads).rate == 32e9);
}

}  // namespace
}  // namespace warpbook::testing
