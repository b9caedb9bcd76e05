#include "grade/rubric.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/errors.hpp"
#include "io/options.hpp"
#include "lab/verdict.hpp"

namespace warpbook::grade {
namespace {

constexpr double kMostPoints = 1e6;

void require_entries_among(const Json& object, std::string_view name,
                           const std::vector<std::string>& known) {
  if (!object.is_object()) throw InputError(fmt::format("{} has to be a list in braces", name));
  for (const auto& [key, value] : object.items())
    if (std::ranges::find(known, key) == known.end())
      throw InputError(
          fmt::format("{} has an entry \"{}\"; choose from {}", name, key, fmt::join(known, ", ")));
}

Points points_from(const std::string& stage, const Json& json) {
  require_entries_among(json, stage, {"result", "no_findings", "goal", "speed"});
  const auto points = [&](const char* part) {
    return io::parse_real(fmt::format("{} of {}", part, stage), json.value(part, Json(0)).dump(), 0,
                          kMostPoints);
  };
  return {points("result"), points("no_findings"), points("goal"), points("speed")};
}

std::string short_name(int stage) { return fmt::format("v{}", stage); }

// "v1" or "LAB/v1". Whether there is such a lab is left open, since a record outlives its labs.
void require_stage_name(const std::string& name) {
  const std::string stage = name.substr(name.find('/') + 1);
  for (int index = 0; index < lab::kStageCount; ++index)
    if (stage == short_name(index)) return;
  throw InputError(fmt::format("\"{}\" is no stage; write v0 to v4, or LAB/v0 to LAB/v4", name));
}

}  // namespace

Points Rubric::offered(const lab::Lab& lab, int stage) const {
  for (const std::string& name : {lab.name + '/' + short_name(stage), short_name(stage)})
    if (stages.contains(name)) return stages.at(name);
  return {};
}

Points Rubric::earned(const lab::Lab& lab, int stage, const StageResult& result) const {
  if (!result.is_right || !result.is_attempt) return {};
  Points points = offered(lab, stage);
  if (result.status == name_of(lab::Status::unsafe)) points.no_findings = 0;
  if (!result.is_passed()) points.goal = 0;
  const bool is_fast = result.speed && result.speed->times_the_solution &&
                       *result.speed->times_the_solution <= speed_within;
  if (!result.is_passed() || !is_fast) points.speed = 0;
  return points;
}

bool Rubric::awaits_time(const lab::Lab& lab, int stage, const StageResult& result) const {
  return offered(lab, stage).speed > 0 && result.is_passed() && !result.speed;
}

Rubric rubric_from(const Json& json) {
  require_entries_among(json, "the rubric",
                        {"format", "stages", "speed_within", "seconds", "megabytes"});
  if (!json.contains("stages") || !json["stages"].is_object() || json["stages"].empty())
    throw InputError("\"stages\" has to give the points of at least one stage");
  Rubric rubric;
  for (const auto& [stage, points] : json["stages"].items()) {
    require_stage_name(stage);
    rubric.stages[stage] = points_from(stage, points);
  }
  const auto text = [&](const char* name, const Json& usual) {
    return json.value(name, usual).dump();
  };
  rubric.speed_within =
      io::parse_real("speed_within", text("speed_within", rubric.speed_within), 0.01, 1000);
  rubric.seconds =
      io::parse_integer("seconds", text("seconds", rubric.seconds), 1, lab::kCaseTimeLimit.count());
  rubric.megabytes =
      io::parse_integer("megabytes", text("megabytes", rubric.megabytes), 256, 1 << 20);
  return rubric;
}

Rubric read_rubric(const std::filesystem::path& path) {
  Rubric rubric;
  read_document(path, [&](const Json& json) {
    rubric = rubric_from(json);
    for (const auto& [name, points] : rubric.stages)
      if (const std::size_t slash = name.find('/'); slash != std::string::npos)
        lab::find_lab(lab::all_labs(), name.substr(0, slash));
  });
  return rubric;
}

Json to_json(const Rubric& rubric) {
  Json stages = Json::object();
  for (const auto& [name, points] : rubric.stages)
    stages[name] = {{"result", points.result},
                    {"no_findings", points.no_findings},
                    {"goal", points.goal},
                    {"speed", points.speed}};
  return {{"stages", stages},
          {"speed_within", rubric.speed_within},
          {"seconds", rubric.seconds},
          {"megabytes", rubric.megabytes}};
}

}  // namespace warpbook::grade
