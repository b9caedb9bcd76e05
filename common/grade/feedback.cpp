// One student's feedback. It holds nothing of the seed, the solutions or anybody else.
#include <fmt/format.h>

#include "grade/papers.hpp"
#include "report/text.hpp"

namespace warpbook::grade {
namespace {

std::string points_line(const StageMark& mark) {
  if (!mark.earned) return "  Points: none yet. This is no judgement of your work.\n";
  std::vector<std::string> parts;
  const auto add = [&](const char* name, double Points::* part) {
    if (mark.offered.*part > 0)
      parts.push_back(fmt::format("{} {} of {}", name, points_text(*mark.earned.*part),
                                  points_text(mark.offered.*part)));
  };
  add("result", &Points::result);
  add("no findings", &Points::no_findings);
  add("goal", &Points::goal);
  add("speed", &Points::speed);
  return parts.empty() ? "" : fmt::format("  Points: {}\n", fmt::join(parts, ", "));
}

std::string speed_line(const Speed& speed) {
  if (!speed.times_the_solution)
    return fmt::format("  On the {}, at the benchmark's size: {}\n", speed.card, speed.failure);
  return fmt::format("  On the {} it took {} times as long as the solution.\n", speed.card,
                     report::significant(*speed.times_the_solution));
}

}  // namespace

std::string stage_feedback(const StageMark& mark) {
  std::string text = mark.result.status == kUngraded
                         ? fmt::format("{}: ungraded, because of a fault in grading\n", mark.name)
                         : mark.result.feedback;
  if (mark.result.speed) text += speed_line(*mark.result.speed);
  if (mark.file != nullptr)
    text += fmt::format("  File: {} (SHA-256 {})\n", mark.file->origin, mark.file->sha256);
  return printable(text + points_line(mark));
}

std::string feedback_text(const Marks& marks) {
  const Student& student = *marks.student;
  std::string text = marks.total ? fmt::format("{}: {} of {}\n", student.name,
                                               points_text(*marks.total), points_text(marks.out_of))
                                 : fmt::format("{}: no total yet\n", student.name);
  if (!student.trouble.empty()) text += student.trouble + '\n';
  for (const std::string& note : student.notes) text += fmt::format("note: {}\n", note);
  for (const StageMark& mark : marks.stages) text += '\n' + stage_feedback(mark);
  return printable(text);
}

}  // namespace warpbook::grade
