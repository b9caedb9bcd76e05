// A recording that is older than its lab.
#include "report/recording.hpp"

#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "report/terminal.hpp"
#include "support/driver.hpp"

namespace warpbook::report {
namespace {

// Records made-up figures for today's solutions.
Recording made_up(const lab::Lab& lab, const std::filesystem::path& path) {
  Recording recording = load_recording(lab, path);
  recording.card = "Imaginary 1";
  bench::Results& results = recording.benchmarks.front();
  for (bench::Row& row : results.rows)
    row = {row.name, row.role, row.size, row.size_text, {}, {0.123}, {1}, 1};
  results.rows[5].on_earlier_problem = {results.rows[4]};
  results.rows[5].on_earlier_problem[0].time.median = 0.041;
  results.break_even = {lab::kTuned};
  for (const lab::StageFile& file : solution_files(lab))
    recording.counts.push_back({file.stage_name()});
  save_recording(lab, recording, path);
  return load_recording(lab, path);
}

TEST_CASE("a solution's code has changed when that of a header which it shares has") {
  const io::ScratchFolder scratch;
  std::filesystem::create_directory(scratch / "lab");
  io::write_file(scratch / "lab/tuned.cu", "#include \"../shared.cuh\"\n");
  const auto fingerprint_with = [&](const char* header) {
    io::write_file(scratch / "shared.cuh", header);
    return lab::code_fingerprint(scratch / "lab/tuned.cu");
  };
  const std::string first = fingerprint_with("int a = 1;");
  CHECK(fingerprint_with("int a = 1;  // Why.") == first);
  CHECK(fingerprint_with("int a = 2;") != first);
}

TEST_CASE("a figure is not measured once its solution or its problem has changed") {
  const io::ScratchFolder scratch;
  const std::filesystem::path path = scratch / "reduce.json";
  lab::Lab lab = lab::find_lab(lab::all_labs(), "reduce");
  const auto shown = [&](int stage) {
    return describe_recorded(load_recording(lab, path), {lab.stages[stage].name});
  };
  const auto unmeasured = [&] { return unmeasured_stages(lab, load_recording(lab, path)); };
  CHECK(shown(1) == "Times of the solutions on a GPU: not measured.\n");
  CHECK(unmeasured().size() == 6);
  CHECK(made_up(lab, path).benchmarks[0].break_even);
  CHECK(unmeasured().empty());

  nlohmann::json stored = nlohmann::json::parse(io::read_text(path));
  stored["code"]["v4_optimized"] = "of other code";
  io::write_file(path, stored.dump());
  CHECK(unmeasured() == std::vector<std::string>{"v4_optimized"});
  const bench::Results results = load_recording(lab, path).benchmarks[0];
  CHECK_FALSE(results.rows[5].has_time());
  for (const bench::Comparison& each : results.comparisons)
    CHECK(each.ratio.has_value() ==
          (each.stage != "v4_optimized" && each.target.against != "v4_optimized"));
  CHECK(results.break_even);
  stored["code"]["tuned"] = "of other code";
  io::write_file(path, stored.dump());
  CHECK_FALSE(load_recording(lab, path).benchmarks[0].break_even);

  CHECK(testing::contains(shown(1), "123 ms"));
  lab.benchmarks[0].stage_sizes[1] /= 2;
  CHECK_FALSE(testing::contains(shown(1), "123 ms"));
  CHECK(testing::contains(shown(1), "not measured\n"));

  CHECK(load_recording(lab, path).counts.size() == 4);
  lab.profile_case = "prime";
  CHECK(load_recording(lab, path).counts.empty());
}

TEST_CASE("neighbours are compared on the earlier one's problem, or not at all") {
  const io::ScratchFolder scratch;
  const std::filesystem::path path = scratch / "reduce.json";
  lab::Lab lab = lab::find_lab(lab::all_labs(), "reduce");
  const Recording recording = made_up(lab, path);
  testing::check_shows(describe_recorded(recording, {"v3_shuffle", "v4_optimized"}),
                       {"41 ms", "3.00x"});
  CHECK_FALSE(testing::contains(describe_recorded(recording, {"v4_optimized"}), "3.00x"));

  lab.benchmarks[0].stage_sizes[3] /= 2;
  const bench::Row last = load_recording(lab, path).benchmarks[0].rows[5];
  CHECK(last.has_time());
  CHECK_FALSE(last.speed_up);
  CHECK_FALSE(last.on_earlier_problem.at(0).has_time());
}

}  // namespace
}  // namespace warpbook::report
