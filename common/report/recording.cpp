#include "report/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "bench/timed_program.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "profile/nsight.hpp"
#include "report/bench_json.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::report {
namespace {

using Stored = nlohmann::ordered_json;

constexpr int kRecordingFormat = 1;

Stored compared_counts_json(const sim::Counters& counters) {
  Stored json{{"launches", counters[sim::Counter::launches]}};
  for (const profile::NsightCount& count : profile::kNsightCounts)
    json[std::string(name_of(count.counter))] = counters[count.counter];
  return json;
}

sim::Counters counters_from(const Stored& json) {
  sim::Counters counters;
  for (const sim::Counter counter : sim::kAllCounters)
    counters[counter] = json.value(std::string(name_of(counter)), std::uint64_t{0});
  return counters;
}

// An edition may lack tuned.cu, whose figures it shows all the same.
std::vector<lab::StageFile> recorded_files(const lab::Lab& lab, const Stored& json) {
  std::vector<lab::StageFile> files = lab::solution_files(lab);
  if (!files.back().is_tuned && json.value("code", Stored::object()).contains(lab::kTuned))
    files.push_back(lab::tuned_file(lab));
  return files;
}

std::size_t profile_bytes(const lab::Lab& lab) {
  const lab::Problem problem = lab::profile_problem(lab);
  std::size_t bytes = 0;
  for (const auto& array : problem.arrays()) bytes += array.size();
  return bytes;
}

// An edition may lack the solution. It is given a recording only if all of that holds.
bool is_current(const lab::Lab& lab, const std::string& stage, const Stored& json) {
  if (stage != lab::kTuned && std::ranges::count(lab.stages, stage, &lab::Stage::name) == 0)
    return false;
  const std::filesystem::path path = lab::find_solution(lab, stage).source;
  return !std::filesystem::exists(path) ||
         json.at("code").value(stage, "") == lab::code_fingerprint(path);
}

bench::Results current_results(const lab::Lab& lab, const lab::Benchmark& benchmark,
                               const Stored& json) {
  bench::Results recorded;
  for (const auto& results : json.value("benchmarks", Stored::array()))
    if (results.at("name") == benchmark.name) recorded = results_from(results, lab, benchmark);
  const std::vector<lab::StageFile> stages = recorded_files(lab, json);

  bench::Results results{.lab = &lab, .benchmark = &benchmark};
  for (bench::TimedProgram& timed : bench::programs_of(lab, benchmark, stages)) {
    const auto old = std::ranges::find(recorded.rows, timed.row.name, &bench::Row::name);
    timed.row.is_measured = old != recorded.rows.end() && old->size_text == timed.row.size_text &&
                            (old->role != bench::Role::stage || is_current(lab, old->name, json));
    bench::Row row = timed.row.is_measured ? *old : timed.row;
    std::vector<bench::Row> same = std::exchange(row.on_earlier_problem, {});
    if (!results.rows.empty() && has_other_problem(row, results.rows.back())) {
      const bench::Row& before = results.rows.back();
      if (same.empty() || same[0].size_text != before.size_text)
        same = {{.name = row.name,
                 .size = before.size,
                 .size_text = before.size_text,
                 .is_measured = false}};
      row.on_earlier_problem = same;
    }
    results.rows.push_back(row);
  }
  bench::compare(results);
  const bench::Row& last = results.rows[stages.size()];
  if (results.rows[0].is_measured && last.is_measured && recorded.break_even &&
      recorded.break_even->stage == last.name)
    results.break_even = recorded.break_even;
  return results;
}

Recording recording_from(const lab::Lab& lab, const Stored& json) {
  Recording recording{.card = json.value("card", ""), .nvcc_version = json.value("nvcc", "")};
  recording.multiprocessors = json.value("multiprocessors", recording.multiprocessors);
  for (const lab::Benchmark& benchmark : lab.benchmarks)
    recording.benchmarks.push_back(current_results(lab, benchmark, json));
  if (json.contains("profile_bytes") && json["profile_bytes"] != profile_bytes(lab))
    return recording;
  for (const auto& counts : json.value("counts", Stored::array()))
    if (is_current(lab, counts.at("stage"), json))
      recording.counts.push_back({counts.at("stage"), counters_from(counts.at("simulated")),
                                  counters_from(counts.at("measured"))});
  return recording;
}

}  // namespace

std::filesystem::path recording_path(const lab::Lab& lab) {
  return toolchain::installation().root / "recordings" / (lab.name + ".json");
}

void save_recording(const lab::Lab& lab, const Recording& recording,
                    const std::filesystem::path& path) {
  Stored json{{"format", kRecordingFormat},
              {"card", recording.card},
              {"nvcc", recording.nvcc_version},
              {"multiprocessors", recording.multiprocessors},
              {"profile_bytes", profile_bytes(lab)}};
  for (const lab::StageFile& file : lab::solution_files(lab))
    json["code"][file.stage_name()] = lab::code_fingerprint(file.source);
  for (const bench::Results& results : recording.benchmarks)
    json["benchmarks"].push_back(to_json(results));
  for (const bench::StageCounts& counts : recording.counts)
    json["counts"].push_back({{"stage", counts.stage},
                              {"simulated", compared_counts_json(counts.simulated)},
                              {"measured", compared_counts_json(counts.measured)}});
  std::filesystem::create_directories(path.parent_path());
  io::write_file(path, json.dump(1) + '\n');
}

Recording load_recording(const lab::Lab& lab, const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) return recording_from(lab, Stored::object());
  try {
    const auto json = Stored::parse(io::read_text(path));
    if (json.at("format") != kRecordingFormat)
      throw InputError(fmt::format("{} is from a later version of Warpbook", path.string()));
    return recording_from(lab, json);
  } catch (const Stored::exception& error) {
    throw InputError(fmt::format("{} is damaged: {}", path.string(), error.what()));
  }
}

std::vector<std::string> unmeasured_stages(const lab::Lab& lab, const Recording& recording) {
  std::vector<std::string> names;
  for (const lab::StageFile& file : lab::solution_files(lab)) {
    const std::string& name = file.stage_name();
    const auto lacks_time = [&](const bench::Results& results) {
      return !std::ranges::find(results.rows, name, &bench::Row::name)->is_measured;
    };
    if (std::ranges::any_of(recording.benchmarks, lacks_time) ||
        std::ranges::count(recording.counts, name, &bench::StageCounts::stage) == 0)
      names.push_back(name);
  }
  return names;
}

std::vector<bench::Row> rows_about(const bench::Results& results,
                                   const std::vector<std::string>& stages) {
  const auto is_shown = [&](const std::string& name) {
    return std::ranges::count(stages, name) > 0;
  };
  std::vector<bench::Row> rows;
  bool shows_previous = false;
  for (const bench::Row& row : results.rows) {
    const bool shows = row.role == bench::Role::stage ? is_shown(row.name)
                       : row.role == bench::Role::reference
                           ? is_shown(results.lab->stages.front().name)
                           : is_shown(results.lab->stages.back().name) || is_shown(lab::kTuned);
    if (shows) rows.push_back(row);
    if (shows && !shows_previous) {
      rows.back().on_earlier_problem.clear();
      rows.back().speed_up.reset();
    }
    shows_previous = shows;
  }
  return rows;
}

}  // namespace warpbook::report
