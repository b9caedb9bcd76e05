#include "io/table/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/plural.hpp"
#include "io/table/cells.hpp"

namespace warpbook::io::table {
namespace {

constexpr std::string_view kSeparators = ",;|\t ";
constexpr std::size_t kNowhere = std::string_view::npos;

bool is_separator(char c) { return kSeparators.find(c) != kNowhere; }

// The first quote from `start` on that is not doubled.
std::size_t closing_quote(std::string_view text, std::size_t start) {
  std::size_t at = text.find('"', start);
  while (at != kNowhere && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return at;
}

bool is_comment(std::string_view line) {
  // A spreadsheet's #N/A is a cell.
  const std::string_view first = line.substr(0, line.find_first_of(kSeparators));
  if (line.starts_with('#')) return kind_of(first) != CellKind::kMissing;
  return line.starts_with('%') || line.starts_with("//");
}

// Excel reads a first line such as "sep=;", quoted or not.
std::optional<char> delimiter_declared_by(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || folded(line.substr(0, 4)) != "sep=" || !is_separator(line[4]))
    return std::nullopt;
  return line[4];
}

bool is_empty_row(std::string_view line) {
  // A lone "" is how a missing value is written in a table of one column.
  return line.find_first_not_of(",;|\t \"") == kNowhere && line != "\"\"";
}

}  // namespace

Cells split_cells(std::string_view row, char delimiter) {
  const bool by_blanks = delimiter == ' ';
  const std::string_view padding = delimiter == '\t' ? " " : " \t";
  if (by_blanks) row = trim(row);
  Cells cells;
  for (std::size_t start = 0; start <= row.size();) {
    start = std::min(row.find_first_not_of(padding, start), row.size());
    const bool quoted = row.substr(start).starts_with('"');
    const std::size_t quote = quoted ? closing_quote(row, start + 1) : kNowhere;
    const std::size_t from = quote == kNowhere ? start : quote;
    const std::size_t end = std::min(
        by_blanks ? row.find_first_of(padding, from) : row.find(delimiter, from), row.size());
    std::string_view cell = trim(row.substr(start, end - start));
    if (quote == start + cell.size() - 1 && quoted) cell = trim(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
    start = end + 1;
  }
  return cells;
}

std::size_t filled_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

void RowReader::Tally::add(std::size_t line, std::size_t lines) {
  if (count == 0) first_line = line;
  count += lines;
}

RowReader::RowReader(const std::filesystem::path& path, const TableRequest& request)
    : name_(path.string()), request_(request), lines_(path) {
  const std::size_t skip = request.arguments.integer("--skip", 0, INT32_MAX).value_or(0);
  while (line_ < skip)
    if (!next_line()) refuse(line_, fmt::format("the file ends before --skip {} does", skip));
  if (skip > 0) note(1, fmt::format("left out {}, as --skip asks", counted(skip, "line")));
}

std::optional<std::string_view> RowReader::next_line() {
  const auto line = lines_.next();
  if (line) ++line_;
  return line;
}

std::optional<Row> RowReader::next() {
  Tally gap;
  while (const auto line = next_line()) {
    const std::string_view content = trim(*line);
    if (const auto delimiter = begun_ ? std::nullopt : delimiter_declared_by(*line)) {
      declared_delimiter_ = delimiter;
    } else if (is_empty_row(content)) {
      gap.add(line_, 1);
    } else if (is_comment(content)) {
      comments_.add(line_, 1);
    } else {
      if (begun_) gaps_.add(gap.first_line, gap.count);
      begun_ = true;
      Row row{line_, std::string(*line)};
      join_quoted_lines(row);
      return row;
    }
  }
  return std::nullopt;
}

void RowReader::join_quoted_lines(Row& row) {
  const auto unclosed = [&] { refuse(row.line, "a quote opens here and is not closed"); };
  std::string& text = row.text;
  for (std::size_t at = text.find('"'); at != kNowhere; at = text.find('"', at + 1)) {
    if (at > 0 && !is_separator(text[at - 1])) continue;  // As in 12" pizza.
    at = closing_quote(text, at + 1);
    if (at != kNowhere) continue;
    while (at == kNowhere) {
      const auto line = next_line();
      if (!line) unclosed();
      const std::size_t joint = text.size();
      text.append("\n").append(*line);
      at = closing_quote(text, joint);
    }
    // Otherwise a stray quote would swallow the rows up to the next quoted cell.
    if (at + 1 < text.size() && !is_separator(text[at + 1])) unclosed();
  }
}

void RowReader::note_lines_left_out() const {
  const auto tell = [&](const Tally& tally, std::string_view what) {
    if (tally.count == 1) note(tally.first_line, fmt::format("left out this {}", what));
    if (tally.count > 1)
      note(tally.first_line, fmt::format("left out this {} and {} more", what, tally.count - 1));
  };
  tell(comments_, "comment");
  tell(gaps_, "empty row");
}

void RowReader::note(std::size_t line, std::string_view message) const {
  request_.note(fmt::format("{}, line {}: {}", name_, line, message));
}

void RowReader::refuse(std::size_t line, std::string_view message) const {
  throw InputError(fmt::format("{}, line {}: {}", name_, line, message));
}

}  // namespace warpbook::io::table
