// What people read of a gradebook: the spreadsheet, each student's feedback and the class's summary.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grade/marks.hpp"

namespace warpbook::grade {

std::string grades_csv(const std::vector<Marks>& all);
std::string stage_feedback(const StageMark& mark);
std::string feedback_text(const Marks& marks);
std::string summary_text(const Gradebook& book, const std::vector<Marks>& all);

// Writes all three into the book's folder, and the marks into its record.
std::vector<Marks> write_papers(Gradebook& book);

// Without the control characters by which a student's text could steer a terminal.
std::string printable(std::string_view text);

}  // namespace warpbook::grade
