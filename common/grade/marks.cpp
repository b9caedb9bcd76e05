#include "grade/marks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/files.hpp"
#include "lab/verdict.hpp"

namespace warpbook::grade {
namespace {

StageMark mark_of(const Gradebook& book, const Student& student, const lab::Lab& lab, int stage) {
  StageMark mark{.name = fmt::format("{}/v{}", lab.name, stage),
                 .offered = book.rubric.offered(lab, stage)};
  const auto file = std::ranges::find_if(
      student.files, [&](const KeptFile& kept) { return kept.lab == &lab && kept.stage == stage; });
  if (file == student.files.end()) {
    mark.result = {.status = std::string(name_of(lab::Status::not_started)),
                   .feedback = fmt::format("{} {}: no file was found for it\n", lab.name,
                                           lab.stages[stage].name)};
  } else {
    mark.file = &*file;
    mark.result =
        book.result_of(*file).value_or(StageResult{.feedback = "it has not been checked"});
  }
  if (mark.result.is_verdict() && !book.rubric.awaits_time(lab, stage, mark.result))
    mark.earned = book.rubric.earned(lab, stage, mark.result);
  return mark;
}

std::string why_ungraded(const StageMark& mark) {
  if (mark.result.is_verdict()) return "it has not been timed";
  if (mark.result.status != kUngraded) return "it uses something that the simulator lacks";
  const std::string_view cause = io::trim(mark.result.feedback);
  return std::string(cause.substr(0, cause.find('\n')));
}

}  // namespace

bool Marks::has_ungraded_stage() const {
  return std::ranges::any_of(stages, [](const StageMark& mark) { return !mark.earned; });
}

std::vector<RecordedMark> Marks::recorded() const {
  std::vector<RecordedMark> marks;
  for (const StageMark& mark : stages) {
    marks.push_back({mark.name, mark.result.status});
    if (mark.earned) marks.back().points = mark.earned->sum();
  }
  return marks;
}

Marks marks_of(const Gradebook& book, const Student& student) {
  Marks marks{.student = &student, .held_because = student.trouble};
  double total = 0;
  for (const lab::Lab* each : book.labs)
    for (int stage = 0; stage < lab::kStageCount; ++stage) {
      const StageMark& mark = marks.stages.emplace_back(mark_of(book, student, *each, stage));
      marks.out_of += mark.offered.sum();
      if (mark.earned)
        total += mark.earned->sum();
      else if (marks.held_because.empty())
        marks.held_because = fmt::format("{} is ungraded: {}", mark.name, why_ungraded(mark));
    }
  if (marks.held_because.empty()) marks.total = total;
  return marks;
}

std::string points_text(double points) { return fmt::format("{:.10g}", points); }

}  // namespace warpbook::grade
