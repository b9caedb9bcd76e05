#include "report/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/fingerprint.hpp"
#include "profile/nsight.hpp"
#include "report/bench_json.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::report {
namespace {

constexpr int kRecordingFormat = 1;

std::string code_fingerprint(std::string_view source) {
  std::string code;
  for (const std::string_view line : io::split_lines(source))
    code += line.substr(0, line.find("//"));
  std::erase_if(code, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return io::fingerprint(code);
}

nlohmann::ordered_json compared_counts_json(const sim::Counters& counters) {
  nlohmann::ordered_json json{{"launches", counters[sim::Counter::launches]}};
  for (const profile::NsightCount& count : profile::kNsightCounts)
    json[std::string(name_of(count.counter))] = counters[count.counter];
  return json;
}

sim::Counters counters_from(const nlohmann::ordered_json& json) {
  sim::Counters counters;
  for (const sim::Counter counter : sim::kAllCounters)
    counters[counter] = json.value(std::string(name_of(counter)), std::uint64_t{0});
  return counters;
}

Recording recording_from(const lab::Lab& lab, const nlohmann::ordered_json& json) {
  Recording recording{
      .card = json.at("card"), .nvcc_version = json.at("nvcc"), .code = json.at("code")};
  for (const lab::Benchmark& benchmark : lab.benchmarks)
    for (const auto& results : json.at("benchmarks"))
      if (results.at("name") == benchmark.name)
        recording.benchmarks.push_back(results_from(results, lab, benchmark));
  for (const auto& counts : json.value("counts", nlohmann::ordered_json::array()))
    recording.counts.push_back({counts.at("stage"), counters_from(counts.at("simulated")),
                                counters_from(counts.at("measured"))});
  return recording;
}

}  // namespace

std::filesystem::path recording_path(const lab::Lab& lab) {
  return toolchain::installation().root / "recordings" / (lab.name + ".json");
}

std::map<std::string, std::string> solution_fingerprints(const lab::Lab& lab) {
  std::map<std::string, std::string> fingerprints;
  for (int index = 0; index < lab::kStageCount; ++index)
    fingerprints[lab.stages[index].name] =
        code_fingerprint(io::read_text(lab::stage_file(lab, index, lab::Tree::solutions).source));
  return fingerprints;
}

void save_recording(const lab::Lab& lab, const Recording& recording) {
  nlohmann::ordered_json json{{"format", kRecordingFormat},
                              {"card", recording.card},
                              {"nvcc", recording.nvcc_version},
                              {"code", recording.code}};
  for (const bench::Results& results : recording.benchmarks)
    json["benchmarks"].push_back(to_json(results));
  for (const bench::StageCounts& counts : recording.counts)
    json["counts"].push_back({{"stage", counts.stage},
                              {"simulated", compared_counts_json(counts.simulated)},
                              {"measured", compared_counts_json(counts.measured)}});
  std::filesystem::create_directories(recording_path(lab).parent_path());
  io::write_file(recording_path(lab), json.dump(1) + '\n');
}

std::optional<Recording> load_recording(const lab::Lab& lab) {
  const std::filesystem::path path = recording_path(lab);
  if (!std::filesystem::exists(path)) return std::nullopt;
  try {
    const auto json = nlohmann::ordered_json::parse(io::read_text(path));
    if (json.at("format") != kRecordingFormat)
      throw InputError(fmt::format("{} is from a later version of Warpbook", path.string()));
    return recording_from(lab, json);
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("{} is damaged: {}", path.string(), error.what()));
  }
}

std::vector<bench::Row> rows_about(const bench::Results& results, const std::vector<int>& stages) {
  std::vector<bench::Row> rows = results.rows;
  std::erase_if(rows, [&](const bench::Row& row) {
    return std::ranges::none_of(stages, [&](int stage) {
      if (row.role == bench::Role::stage) return row.name == results.lab->stages[stage].name;
      return stage == (row.role == bench::Role::reference ? 0 : lab::kStageCount - 1);
    });
  });
  return rows;
}

}  // namespace warpbook::report
