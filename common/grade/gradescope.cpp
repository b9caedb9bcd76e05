#include "grade/gradescope.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "edition/contents.hpp"
#include "grade/papers.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::grade {
namespace {

edition::File autograder_script(const char* name) {
  return {io::read_text(toolchain::installation().root / "common/grade/gradescope" / name), true};
}

// An edition would refuse a rubric that names a lab which it lacks.
Rubric rubric_for(const std::vector<const lab::Lab*>& labs, const Rubric& whole) {
  Rubric rubric = whole;
  rubric.stages.clear();
  for (const lab::Lab* each : labs)
    for (int stage = 0; stage < lab::kStageCount; ++stage) {
      const Points points = whole.offered(*each, stage);
      if (points.speed > 0)
        throw InputError("the rubric gives points for speed, and Gradescope has no GPU to time on");
      rubric.stages[fmt::format("{}/v{}", each->name, stage)] = points;
    }
  return rubric;
}

// A student sees this at once and can hand in again, so what would hold up a total elsewhere is a
// request here.
std::string remarks_on(const Student& student) {
  std::string text;
  if (!student.trouble.empty())
    text += fmt::format("Part of this was not marked: {}. Please mend that and submit again.\n",
                        student.trouble);
  for (const std::string& note : student.notes) text += note + '\n';
  return printable(text);
}

}  // namespace

edition::Files autograder_files(const std::vector<const lab::Lab*>& labs, const Rubric& rubric,
                                std::uint64_t seed) {
  edition::Files files{{"setup.sh", autograder_script("setup.sh")},
                       {"run_autograder", autograder_script("run_autograder.sh")},
                       {"labs", {fmt::format("{}\n", fmt::join(lab::names_of(labs), ","))}},
                       {"rubric.json", {document_text(to_json(rubric_for(labs, rubric)))}},
                       {"seed", {fmt::format("{}\n", seed)}}};
  for (auto& [path, file] : edition::student_edition(labs))
    files["warpbook/" + path] = std::move(file);
  return files;
}

std::string gradescope_results(const Marks& marks) {
  Json tests = Json::array();
  double score = 0;
  for (const StageMark& mark : marks.stages) {
    if (!mark.earned)
      throw SystemError(fmt::format("there is no mark, because {} is ungraded: {}", mark.name,
                                    printable(mark.result.feedback)));
    score += mark.earned->sum();
    tests.push_back({{"name", mark.name},
                     {"score", mark.earned->sum()},
                     {"max_score", mark.offered.sum()},
                     {"status", mark.result.is_passed() ? "passed" : "failed"},
                     {"output", stage_feedback(mark)}});
  }
  // Unless told, Gradescope takes some of these for HTML.
  const Json results{{"score", score},
                     {"output", remarks_on(*marks.student)},
                     {"output_format", "text"},
                     {"test_output_format", "text"},
                     {"test_name_format", "text"},
                     {"stdout_visibility", "hidden"},
                     {"tests", tests}};
  return results.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace warpbook::grade
