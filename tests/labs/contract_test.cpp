// What every lab has to satisfy. Meson runs this once for each, naming it in WARPBOOK_LAB.
#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <utility>

#include "bench/timed_program.hpp"
#include "io/files.hpp"
#include "lab/build.hpp"
#include "lab/check.hpp"
#include "lab/starter.hpp"
#include "report/source_diff.hpp"
#include "report/terminal.hpp"
#include "support/driver.hpp"
#include "support/task_regions.hpp"

namespace warpbook::lab {
namespace {

namespace fs = std::filesystem;
using testing::contains;

const Lab& the_lab() {
  const char* const name = std::getenv("WARPBOOK_LAB");
  REQUIRE(name != nullptr);
  return find_lab(all_labs(), name);
}

StageFile solution(int index) { return stage_file(the_lab(), index, Tree::solutions); }

// The .cu files of a folder beside the stages. Each stands in for the stage that its name starts
// with, as in v2_other_way.cu, or else for v0.
std::vector<StageFile> files_in(Tree tree, const std::string& folder) {
  std::vector<StageFile> files;
  const fs::path beside = stage_file(the_lab(), 0, tree).source.parent_path();
  if (!fs::exists(beside / folder)) return files;
  for (const auto& entry : fs::directory_iterator(beside / folder)) {
    const fs::path& path = entry.path();
    const std::string name = path.filename();
    const bool names_stage = name[0] == 'v' && name[2] == '_';
    if (path.extension() == ".cu")
      files.push_back({&the_lab(), names_stage ? name[1] - '0' : 0, path});
  }
  return files;
}

std::string without_spaces(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return text;
}

std::string mistake_in(const Problem& problem, const Answer& answer) {
  return the_lab().check(problem, answer).mistake.value_or("");
}

// A course's own labs have fewer rules.
bool comes_with_warpbook() { return std::getenv("WARPBOOK_OWN_LAB") != nullptr; }

TEST_CASE("a stage that comes with Warpbook adds at most 100 lines, and has at most 170") {
  if (!comes_with_warpbook()) return;
  std::string before = io::read_text(solution(0).source);
  for (const StageFile& file : solution_files(the_lab())) {
    INFO(file.source);
    const std::string text = io::read_text(file.source);
    const std::vector<report::DiffLine> lines =
        report::diff_sources(std::exchange(before, text), text);
    const auto count = [&](char change) {
      return std::ranges::count(lines, change, &report::DiffLine::change);
    };
    CHECK(count(' ') + count('+') <= (file.is_tuned ? 400 : 170));
    if (!file.is_tuned) CHECK(count('+') <= 100);
  }
}

TEST_CASE(
    "a lab that comes with Warpbook has five stages, faults, other solutions and benchmarks") {
  if (!comes_with_warpbook()) return;
  CHECK(the_lab().stage_count() == 5);
  CHECK(files_in(Tree::labs, "faults").size() >= 3);
  CHECK(files_in(Tree::solutions, "alternatives").size() >= 2);
  CHECK_FALSE(the_lab().benchmarks.empty());
  CHECK(static_cast<bool>(the_lab().twins));
  CHECK(the_lab().stages.back().width);
  CHECK(solution_files(the_lab()).back().is_tuned);
}

TEST_CASE("Meson has found the stages that the lab has") {
  std::string names;
  for (const Stage& stage : the_lab().stages) names += stage.name + ' ';
  const char* const found = std::getenv("WARPBOOK_STAGES");
  CHECK(names == (found != nullptr ? found : ""));
}

TEST_CASE("the checker rejects the answer of a stage whose kernels do nothing") {
  const Problem problem = profile_problem(the_lab());
  const sim::Script no_kernels{sim::Conduct::shapes};
  const Outcome idle = simulate_stage(built_program(solution(the_lab().stage_count() - 1)), problem,
                                      {.script = &no_kernels, .time_limit = kCaseTimeLimit});
  CHECK(judge(solution(0), problem, idle).status == Status::wrong_result);
}

TEST_CASE("the checker accepts the reference on every case") {
  for (const std::uint64_t seed : {kDefaultSeed, kDefaultSeed + 1})
    for (const Case& each : the_lab().cases) {
      INFO(each.name, ", seed ", seed);
      const Problem problem = make_problem(each, seed);
      CHECK(problem == make_problem(each, seed));
      CHECK(mistake_in(problem, the_lab().reference(problem)) == "");
    }
}

TEST_CASE("every later stage has a goal on cases that the stage before it runs, and hints") {
  CHECK_FALSE(the_lab().floors.empty());
  CHECK(find_case(the_lab(), the_lab().profile_case).first_stage == 0);
  for (int index = 1; index < the_lab().stage_count(); ++index) {
    const Stage& stage = the_lab().stages[index];
    INFO(stage.name);
    CHECK_FALSE(stage.goal.empty());
    CHECK(std::ranges::none_of(stage.hints, &std::string::empty));
    for (const Bound& bound : stage.goal)
      if (!bound.on_case.empty()) CHECK(find_case(the_lab(), bound.on_case).first_stage < index);
  }
}

TEST_CASE("the previous stage's solution misses a goal, and is shown a line to look at") {
  for (int index = 1; index < the_lab().stage_count(); ++index) {
    const Verdict verdict = check_stage({&the_lab(), index, solution(index - 1).source}, {});
    INFO(report::describe(verdict, ""));
    CHECK(verdict.status() == Status::goal_missed);
    CHECK(std::ranges::any_of(verdict.goal, [](const Measurement& measurement) {
      return !measurement.met && measurement.line && measurement.line->line > 0;
    }));
  }
}

TEST_CASE("other fair solutions pass") {
  for (const StageFile& file : files_in(Tree::solutions, "alternatives")) {
    const Verdict verdict = check_stage(file, {});
    INFO(file.source, "\n", report::describe(verdict, ""));
    CHECK(verdict.status() == Status::passed);
  }
}

// The notes on a fault are in solutions/, since the handout sets the faults as exercises.
TEST_CASE("each faulty stage is rejected as solutions/LAB/faults.txt says") {
  for (const StageFile& file : files_in(Tree::labs, "faults")) {
    const std::string expectations = io::read_text(solution(0).source.parent_path() / "faults.txt");
    const std::string report = report::describe(check_stage(file, {}), "");
    INFO(file.source, "\n", report);
    const std::string prefix = file.source.filename().string() + ": ";
    int phrases = 0;
    for (const std::string_view line : io::split_lines(expectations)) {
      if (!line.starts_with(prefix)) continue;
      CHECK_MESSAGE(contains(report, line.substr(prefix.size())), line);
      ++phrases;
    }
    CHECK(phrases >= 2);  // The status, and something that helps.
    CHECK_FALSE(contains(report, ": passed"));
  }
}

TEST_CASE("starters are made from today's solutions, and compile") {
  const io::ScratchFolder scratch;
  for (int index = 1; index < the_lab().stage_count(); ++index) {
    INFO(the_lab().stages[index].name, "; run ./warpbook starters");
    const std::string fresh = make_starter(io::read_text(solution(index).source));
    CHECK(is_untouched_starter(fresh));
    // A student may have begun the file, or replaced it wholly.
    const auto stamp =
        starter_stamp(io::read_text(stage_file(the_lab(), index, Tree::labs).source));
    if (stamp) CHECK(stamp == starter_stamp(fresh));

    io::write_file(scratch / "starter.cu", fresh + "// Begun.");
    const BuiltStage built = build_stage({&the_lab(), index, scratch / "starter.cu"});
    CHECK_MESSAGE(static_cast<bool>(built), built.judgement.message);
  }
}

TEST_CASE("no file given to students holds what a task asks for") {
  std::string given;
  for (int index = 0; index < the_lab().stage_count(); ++index)
    given += without_spaces(make_starter(io::read_text(solution(index).source)));
  for (const StageFile& fault : files_in(Tree::labs, "faults"))
    given += without_spaces(io::read_text(fault.source));
  for (int index = 0; index < the_lab().stage_count(); ++index)
    for (const std::string& region : hidden_regions(io::read_text(solution(index).source)))
      CHECK_MESSAGE(!contains(given, without_spaces(region)), region);
}

TEST_CASE("each benchmark's problem can be solved and checked, and its targets name its rows") {
  for (const Benchmark& benchmark : the_lab().benchmarks) {
    INFO(benchmark.name);
    Random random(kDefaultSeed);
    const Problem problem = benchmark.make(
        random, benchmark.reference_size > 0 ? benchmark.reference_size : benchmark.size);
    const Answer answer = the_lab().reference(problem);
    CHECK(mistake_in(problem, answer) == "");
    CHECK(benchmark.work(problem, answer) > 0);
    for (const Target& target : benchmark.targets) {
      const bool names_a_row =
          target.against == kSerialReference ||
          std::ranges::count(the_lab().stages, target.against, &Stage::name) == 1 ||
          std::ranges::count(benchmark.peers, target.against, &Peer::name) == 1 ||
          std::ranges::count(benchmark.ceilings, target.against, &Ceiling::name) == 1;
      const bool is_fixed_rate = target.rate > 0;
      CHECK_MESSAGE(names_a_row != is_fixed_rate, target.against);
    }
  }
}

TEST_CASE("a target for the whole call is against a program that solves the full problem") {
  for (const Benchmark& benchmark : the_lab().benchmarks) {
    const auto programs = bench::programs_of(the_lab(), benchmark, solution_files(the_lab()));
    for (const Target& target : benchmark.targets) {
      const auto is_comparable = [&](const bench::TimedProgram& each) {
        return each.row.name == target.against && each.row.role != Role::ceiling &&
               each.row.size == benchmark.size;
      };
      if (target.whole_call)
        CHECK_MESSAGE(std::ranges::any_of(programs, is_comparable), target.against);
    }
  }
}

}  // namespace
}  // namespace warpbook::lab
