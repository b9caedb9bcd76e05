#include "io/table/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <map>
#include <set>

#include "io/errors.hpp"
#include "io/table/cells.hpp"

namespace warpbook::io::table {
namespace {

using enum CellKind;

template <class T>
std::optional<T> choice(const Arguments& arguments, const std::string& option,
                        std::initializer_list<std::pair<std::string_view, T>> choices) {
  const auto given = arguments.text(option);
  if (!given) return std::nullopt;
  std::string names;
  for (const auto& [name, value] : choices) {
    if (*given == name || *given == std::string(1, value)) return value;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
  }
  throw InputError(fmt::format("{} must be one of {}, not {}", option, names, excerpt(*given)));
}

std::ptrdiff_t count_of(CellKind kind, const Cells& cells) {
  return std::count_if(cells.begin(), cells.end(),
                       [&](auto cell) { return kind_of(cell) == kind; });
}

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// Of the delimiters that split most rows, the one that leaves the most numbers whole.
char guess_delimiter(std::span<const Row> sample, bool decimal_commas) {
  char best = decimal_commas ? ';' : ',';
  std::ptrdiff_t best_score = PTRDIFF_MIN;
  for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
    std::ptrdiff_t score = 0;
    std::ptrdiff_t majority = 0;
    for (const Row& row : sample) {
      if (row.text.find_first_of("0123456789") == std::string::npos) continue;
      const Cells cells = split_cells(row.text, delimiter);
      // Beside decimal commas, a comma can only part cells that are quoted.
      const bool usable =
          delimiter != ',' || !decimal_commas || row.text.find('"') != std::string::npos;
      majority += usable && cells.size() > 1 ? 1 : -1;
      score += count_of(kNumber, cells) - count_of(kGarbled, cells);
      if (delimiter == ' ') score -= count_of(kWord, cells);  // Labels have spaces inside them.
    }
    if (majority > 0 && score > best_score)
      std::tie(best, best_score) = std::pair(delimiter, score);
  }
  return best;
}

// Sets the width to the commonest among rows with numbers, and finds the columns of labels.
void measure_body(std::span<const Row> sample, std::span<const Cells> rows, Layout& layout) {
  std::map<std::size_t, std::size_t> votes;
  std::vector<std::size_t> numeric;
  for (std::size_t i = layout.first_data_row; i < rows.size(); ++i) {
    if (count_of(kNumber, rows[i]) + count_of(kGarbled, rows[i]) == 0) continue;
    numeric.push_back(i);
    // A title with a number in it counts for less than a row that has only numbers.
    votes[rows[i].size()] += count_of(kWord, rows[i]) == 0 ? 3 : 2;
  }
  if (numeric.empty()) numeric.push_back(rows.size() - 1);
  const std::size_t model = *std::max_element(numeric.begin(), numeric.end(), [&](auto a, auto b) {
    return votes[rows[a].size()] < votes[rows[b].size()];
  });
  layout.model_line = sample[model].line;
  std::erase_if(numeric, [&](std::size_t i) { return rows[i].size() != rows[model].size(); });
  layout.width = 1;
  for (const std::size_t i : numeric) layout.width = std::max(layout.width, filled_width(rows[i]));

  bool in_margin = numeric.size() > 1;  // Among the empty columns to the left of a sheet's table.
  for (std::size_t column = 0; column < layout.width; ++column) {
    Cells cells;
    for (const std::size_t i : numeric) cells.push_back(rows[i][column]);
    in_margin = in_margin && filled_width(cells) == 0;
    const bool words =
        count_of(kNumber, cells) == 0 && count_of(kWord, cells) > count_of(kGarbled, cells);
    layout.holds_labels.push_back(in_margin || words);
  }
  // Words are labels only beside numbers.
  std::vector<bool>& labels = layout.holds_labels;
  if (std::find(labels.begin(), labels.end(), false) == labels.end()) labels.flip();
}

// Whether names outnumber values where numbers belong. A word that repeats counts once, because
// it more likely marks missing values.
bool is_mostly_names(const Cells& cells, const Layout& layout) {
  std::set<std::string_view> names;
  std::size_t values = 0;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const std::string_view cell = cells[column];
    const CellKind kind = kind_of(cell);
    if (kind == kEmpty || layout.is_label(column)) continue;
    if (kind == kNumber && !is_digits(cell) && cells.size() == layout.width) return false;
    if (kind == kWord)
      names.insert(cell);
    else
      ++values;
  }
  return names.size() > values;
}

bool starts_with_word(const Cells& cells) {
  const auto first =
      std::find_if(cells.begin(), cells.end(), [](auto cell) { return !cell.empty(); });
  return first != cells.end() && kind_of(*first) == kWord;
}

bool is_sound_data(const Cells& cells, const Layout& layout) {
  if (cells.size() < layout.width || filled_width(cells) > layout.width) return false;
  for (std::size_t column = 0; column < layout.width; ++column)
    if (!layout.is_label(column) && kind_of(cells[column]) != kNumber) return false;
  return true;
}

bool has_gap_below(std::span<const Row> sample, std::size_t i) {
  return i + 1 < sample.size() && sample[i + 1].line > sample[i].line + 1;
}

bool is_phrase(const Cells& cells) {
  constexpr std::size_t kLongerThanAUnit = 4;
  return filled_width(cells) == 1 && cells[0].find(' ') != std::string_view::npos &&
         count_letters(cells[0]) >= kLongerThanAUnit;
}

std::size_t count_heading_rows(std::span<const Row> sample, std::span<const Cells> rows,
                               const Layout& layout) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < rows.size() && !is_sound_data(rows[i], layout); ++i) {
    // "2024 results" starts like a number. And a table of one column writes an empty row as "".
    const bool dated_title = is_phrase(rows[i]) && !starts_with_word(rows[i]) &&
                             (layout.width > 1 || has_gap_below(sample, i));
    const bool is_empty = filled_width(rows[i]) == 0;
    const bool ends_title = is_empty && i > 0 && is_phrase(rows[i - 1]);
    if (is_mostly_names(rows[i], layout) || is_prose(rows[i], layout) || dated_title || ends_title)
      count = i + 1;
    else if (!starts_with_word(rows[i]) && !is_phrase(rows[i]) && !is_empty)
      break;  // One of those is a title if a header follows.
  }
  return count;
}

// Whether the row above the data names its columns. Refuses names that do not fit them.
bool check_header(const Row& row, const Row& data, const Layout& layout, const Arguments& arguments,
                  const RowReader& file) {
  const Cells names = split_cells(row.text, layout.delimiter);
  const std::size_t count = filled_width(names);
  if (count == layout.width) {
    if (names[0].empty() && !layout.is_label(0) && !arguments.has("--columns"))
      file.refuse(row.line,
                  "column 1 has no name, so it may only number the rows; give "
                  "--columns 2- to leave it out or --columns 1- to keep it");
    return true;
  }
  if (count <= 1 || layout.delimiter == ' ') return false;
  const bool row_names = count + 1 == layout.width && layout.is_label(0);  // As R writes them.
  const bool empty_at_right =
      count > layout.width && count <= split_cells(data.text, layout.delimiter).size();
  if (row_names || empty_at_right || arguments.has("--header")) return true;
  const std::string pause{layout.delimiter, ' '};
  const bool sentence =
      row.text.find(pause) != std::string::npos && data.text.find(pause) == std::string::npos;
  if (!sentence)
    file.refuse(row.line, fmt::format("this header has {} names, but line {} has {} cells; if it "
                                      "is a title, give --skip {}",
                                      count, layout.model_line, layout.width, row.line));
  return false;
}

// Above a single column of numbers, nothing but its looks tells a name from a damaged first value.
void check_lone_name(std::span<const Row> sample, std::span<const Cells> rows, const Layout& layout,
                     const RowReader& file) {
  const std::vector<bool>& labels = layout.holds_labels;
  const std::size_t column = std::find(labels.begin(), labels.end(), false) - labels.begin();
  const std::size_t last = layout.first_data_row - 1;
  if (std::count(labels.begin(), labels.end(), false) != 1 || column >= rows[last].size() ||
      has_gap_below(sample, last))
    return;
  const auto is_one_word = [&](std::size_t i) {
    return filled_width(rows[i]) == layout.width &&
           rows[i][column].find(' ') == std::string_view::npos;
  };
  const bool follows_a_name =
      last > 0 && !has_gap_below(sample, last - 1) && is_one_word(last - 1) && is_one_word(last);
  const std::string_view name = rows[last][column];
  if (is_nearly_number(name) || (follows_a_name && !names_values(name)))
    file.refuse(
        sample[last].line,
        fmt::format("{} may be a header or a damaged first value; correct it, or give --skip {}",
                    excerpt(name), sample[last].line));
}

// Rows such as 1,5 are two whole numbers or one fraction, and 12 500 is two numbers or one.
void check_split_numbers(std::span<const Row> sample, const Layout& layout, const RowReader& file) {
  bool padded = false;
  for (const Row& row : sample.subspan(layout.first_data_row)) {
    const std::size_t split = row.text.find(layout.delimiter);
    if (split == std::string::npos || !parse_number<double>(row.text, ',') ||
        row.text.find('.') < split)
      return;
    padded = padded || (row.text[split + 1] == '0' && split + 2 < row.text.size());
  }
  const Row& first = sample[layout.first_data_row];
  const std::string doubt = fmt::format(
      "{} may be two columns or one number; give {}", excerpt(first.text),
      layout.delimiter == ',' ? "--delimiter comma or --decimal comma"
                              : "--delimiter space for columns, or --delimiter tab for one");
  if (padded || layout.first_data_row > 0) file.refuse(first.line, doubt);
  file.note(first.line, "read as two columns, but " + doubt);
}

// pandas heads columns that have no names with 0, 1, 2.
bool counts_from_zero(const Cells& cells) {
  for (std::size_t column = 0; column < cells.size(); ++column)
    if (cells[column] != std::to_string(column)) return false;
  return cells.size() > 1;
}

}  // namespace

bool is_prose(const Cells& cells, const Layout& layout) {
  // To be data it would need two faults: a word for its first number, and the wrong length.
  if (filled_width(cells) == layout.width) return false;
  if (layout.is_label(0)) return is_mostly_names(cells, layout);
  const bool lacks_values = cells.size() == layout.width && count_of(kNumber, cells) > 0;
  return kind_of(cells[0]) == kWord && !lacks_values &&
         count_of(kNumber, cells) <= count_of(kWord, cells);
}

Layout find_layout(std::span<const Row> sample, const Arguments& arguments, const RowReader& file) {
  const auto header = choice<bool>(arguments, "--header", {{"yes", true}, {"no", false}});
  auto delimiter = choice<char>(
      arguments, "--delimiter",
      {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", ' '}, {"bar", '|'}});
  if (!delimiter) delimiter = file.declared_delimiter();
  Layout layout;
  layout.decimal_mark = choice<char>(arguments, "--decimal", {{"point", '.'}, {"comma", ','}});
  if (sample.empty()) return layout;
  layout.delimiter = delimiter ? *delimiter : guess_delimiter(sample, layout.decimal_mark == ',');

  std::vector<Cells> rows;
  for (const Row& row : sample) rows.push_back(split_cells(row.text, layout.delimiter));
  layout.first_data_row = header.value_or(false) ? 1 : 0;
  measure_body(sample, rows, layout);
  if (!header) layout.first_data_row = count_heading_rows(sample, rows, layout);
  const std::size_t first = layout.first_data_row;
  if (first == rows.size() && !header.value_or(false))
    file.refuse(sample[0].line,
                fmt::format("{} starts a file with no row of numbers", excerpt(sample[0].text)));

  if (first < rows.size()) {
    layout.has_header =
        first > 0 && check_header(sample[first - 1], sample[first], layout, arguments, file);
    if (!header && layout.has_header) check_lone_name(sample, rows, layout, file);
    if (!layout.has_header && !delimiter && (layout.delimiter == ' ' || !layout.decimal_mark))
      check_split_numbers(sample, layout, file);
    if (!header && !layout.has_header && counts_from_zero(rows[first]))
      file.note(sample[first].line, "read as data; if it numbers the columns, give --header yes");
  }
  for (std::size_t i = 0; i < first; ++i)
    file.note(sample[i].line, fmt::format("left out the {} {}",
                                          layout.has_header && i + 1 == first ? "header" : "title",
                                          excerpt(sample[i].text)));
  return layout;
}

}  // namespace warpbook::io::table
