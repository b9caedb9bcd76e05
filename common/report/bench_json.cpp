#include "report/bench_json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace warpbook::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 4> kRoleNames{"stage", "reference", "peer", "ceiling"};
// As in an estimated timeline.
constexpr std::array<std::string_view, 5> kStretchNames{"upload", "launch", "download",
                                                        "device-copy", "fill"};

Json spread_json(const profile::Spread& spread) {
  return {{"median", spread.median},
          {"least", spread.least},
          {"most", spread.most},
          {"samples", spread.samples}};
}

profile::Spread spread_from(const Json& json) {
  return {json.at("median"), json.at("least"), json.at("most"), json.at("samples")};
}

Json stretch_json(const harness::Stretch& stretch) {
  return {{"kind", kStretchNames.at(static_cast<std::size_t>(stretch.kind))},
          {"stream", stretch.stream},
          {"count", stretch.count},
          {"start_ns", stretch.start},
          {"end_ns", stretch.end},
          {"busy_ns", stretch.busy}};
}

// Those of a kind that this version does not know are left out.
std::vector<harness::Stretch> stretches_from(const Json& json) {
  std::vector<harness::Stretch> stretches;
  for (const Json& each : json) {
    const auto name = std::ranges::find(kStretchNames, each.at("kind").get<std::string>());
    if (name == kStretchNames.end()) continue;
    stretches.push_back({static_cast<harness::Stretch::Kind>(name - kStretchNames.begin()),
                         each.at("stream"), each.at("start_ns"), each.at("end_ns"),
                         each.at("busy_ns"), each.at("count")});
  }
  return stretches;
}

Json row_json(const bench::Row& row) {
  Json json{{"name", row.name},
            {"role", kRoleNames[static_cast<int>(row.role)]},
            {"size", row.size},
            {"problem", row.size_text},
            {"status", row.is_measured ? name_of(row.judgement.status) : "not-measured"}};
  if (row.has_time())
    json.update({{"seconds", spread_json(row.time)},
                 {"whole_call_seconds", spread_json(row.whole_call)},
                 {"rate", row.rate}});
  else
    json["message"] = row.judgement.message;
  for (const bench::Row& same : row.on_earlier_problem) json["on_earlier_problem"] = row_json(same);
  if (row.speed_up)
    json["speed_up"] = {{"time", row.speed_up->time}, {"whole_call", row.speed_up->whole_call}};
  for (const harness::Stretch& stretch : row.timeline)
    json["timeline"].push_back(stretch_json(stretch));
  return json;
}

bench::Row row_from(const Json& json) {
  const auto role = std::ranges::find(kRoleNames, json.at("role").get<std::string>());
  bench::Row row{.name = json.at("name"),
                 .role = static_cast<bench::Role>(role - kRoleNames.begin()),
                 .size = json.at("size"),
                 .size_text = json.at("problem"),
                 .time = spread_from(json.at("seconds")),
                 .whole_call = spread_from(json.at("whole_call_seconds")),
                 .rate = json.at("rate"),
                 .timeline = stretches_from(json.value("timeline", Json::array()))};
  if (json.contains("on_earlier_problem") && json["on_earlier_problem"].contains("seconds"))
    row.on_earlier_problem = {row_from(json["on_earlier_problem"])};
  return row;
}

Json race_json(const std::optional<bench::Race>& race, const lab::Benchmark& benchmark) {
  if (!race) return {};
  return {{"size", race->size},
          {"problem", benchmark.describe(race->size)},
          {"stage_seconds", race->stage_seconds},
          {"reference_seconds", race->reference_seconds}};
}

std::optional<bench::Race> race_from(const Json& json) {
  if (json.is_null()) return std::nullopt;
  return bench::Race{json.at("size"), json.at("stage_seconds"), json.at("reference_seconds")};
}

}  // namespace

Json to_json(const bench::Results& results) {
  const lab::Benchmark& benchmark = *results.benchmark;
  Json json{{"lab", results.lab->name},
            {"name", benchmark.name},
            {"clock", benchmark.clock == lab::Clock::device ? "device" : "whole-call"},
            {"per_step", static_cast<bool>(benchmark.steps)},
            {"unit", benchmark.unit},
            {"shrunk", results.was_shrunk},
            {"rows", Json::array()},
            {"comparisons", Json::array()}};
  for (const bench::Row& row : results.rows) json["rows"].push_back(row_json(row));
  for (const bench::Comparison& comparison : results.comparisons)
    json["comparisons"].push_back({{"stage", comparison.stage},
                                   {"against", comparison.target.against},
                                   {"whole_call", comparison.target.whole_call},
                                   {"ratio", comparison.ratio ? Json(*comparison.ratio) : Json()},
                                   {"target", comparison.target.ratio},
                                   {"met", comparison.met()}});
  if (const auto& found = results.break_even)
    json["break_even"] = {{"stage", found->stage},
                          {"largest_lost", race_json(found->largest_lost, benchmark)},
                          {"smallest_won", race_json(found->smallest_won, benchmark)}};
  return json;
}

bench::Results results_from(const Json& json, const lab::Lab& lab,
                            const lab::Benchmark& benchmark) {
  bench::Results results{.lab = &lab, .benchmark = &benchmark};
  for (const Json& row : json.at("rows"))
    if (row.contains("seconds")) results.rows.push_back(row_from(row));

  if (const Json found = json.value("break_even", Json()); !found.is_null())
    results.break_even = {found.at("stage"), race_from(found.at("largest_lost")),
                          race_from(found.at("smallest_won"))};

  return results;
}

}  // namespace warpbook::report
