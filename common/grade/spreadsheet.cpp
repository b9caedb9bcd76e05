// grades.csv
#include <algorithm>
#include <cctype>

#include "grade/papers.hpp"

namespace warpbook::grade {
namespace {

// A spreadsheet runs what starts like a formula, and rewrites 007, 1e5 or 3-12. It keeps a plain
// number of up to 15 digits as it is, and gradebooks match students on those.
bool would_not_stay_text(std::string_view text) {
  constexpr std::size_t kExactDigits = 15;
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return false;
  if (std::string_view("=+-@").find(text[first]) != std::string_view::npos) return true;
  if (text.find_first_not_of("0123456789") == std::string_view::npos)
    return text.starts_with('0') || text.size() > kExactDigits;
  return text.find_first_not_of("0123456789 .,:/-+%$eE") == std::string_view::npos &&
         std::ranges::any_of(text, [](unsigned char byte) { return std::isdigit(byte) != 0; });
}

std::string text_cell(std::string_view text) {
  std::string cell = would_not_stay_text(text) ? "'" : "";
  for (const char letter : printable(text)) cell.append(letter == '"' ? 2 : 1, letter);
  // Where the separator is a semicolon or a tab, one of those would start a cell.
  return cell.find_first_of(",;\t\"\n") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace

std::string grades_csv(const std::vector<Marks>& all) {
  std::string text = "student,total,out_of,";
  for (const StageMark& stage : all.front().stages) text += stage.name + ',';
  text += "note\n";
  for (const Marks& marks : all) {
    text += text_cell(marks.student->name) + ',' + (marks.total ? points_text(*marks.total) : "") +
            ',' + points_text(marks.out_of) + ',';
    for (const StageMark& stage : marks.stages)
      text += (stage.earned ? points_text(stage.earned->sum()) : "") + ',';
    text += text_cell(marks.held_because) + '\n';
  }
  return text;
}

}  // namespace warpbook::grade
