#include "io/table/delimited.hpp"

#include <algorithm>

#include "io/plural.hpp"
#include "io/table/layout.hpp"
#include "io/table/selection.hpp"
#include "io/table/summary.hpp"

namespace warpbook::io::table {
namespace {

// The rows that the layout is judged from: enough to see past any title, but few if they are long.
std::vector<Row> read_sample(RowReader& file) {
  constexpr std::size_t kLeastRows = 4;
  constexpr std::size_t kEnoughBytes = 1 << 16;
  std::vector<Row> sample;
  for (std::size_t bytes = 0; bytes < kEnoughBytes || sample.size() < kLeastRows;) {
    std::optional<Row> row = file.next();
    if (!row) break;
    bytes += row->text.size() + sizeof(Row);
    sample.push_back(std::move(*row));
  }
  return sample;
}

// Turns rows of data into values, and refuses any that does not fit the layout.
class Body {
 public:
  Body(const RowReader& file, const TableRequest& request, const Layout& layout,
       std::span<const Row> sample)
      : file_(file),
        request_(request),
        layout_(layout),
        heading_(find_heading(sample, layout, file)) {
    constexpr std::size_t kMostSummaries = 1 << 12;
    chosen_columns(request.arguments, layout.width()).for_each([&](std::size_t column) {
      if (!chooses_columns_ || !layout.is_label(column)) columns_.push_back(column);
    });
    if (columns_.size() <= kMostSummaries) summaries_.resize(columns_.size());
    for (const Row& row : sample.first(heading_.rows - heading_.has_header))
      leave_out("title", row);
    if (heading_.has_header) take_header(sample[heading_.rows - 1]);
    for (const Row& row : sample.subspan(heading_.rows)) look_for_mark(layout.split(row));
  }

  std::size_t heading_rows() const { return heading_.rows; }
  bool is_full() const { return rows_ == most_rows_; }

  void add(Row row, const TakeRow& take_row) {
    if (is_comment(row, layout_, file_)) return;
    const Cells cells = layout_.split(row);
    if (rows_ > 0 && filled_width(cells) != layout_.width() && is_text(cells, layout_) &&
        (layout_.delimiter == ' ' || count_of(CellKind::kNumber, cells) == 0))
      return footer_.push_back(row);
    if (!layout_.fits(cells))
      refuse_row(row, fmt::format("this row has {}, but most have {}",
                                  counted(filled_width(cells), "cell"), layout_.width()));
    if (!footer_.empty())
      file_.refuse(footer_[0].line, "{} stands among the rows of numbers; remove it",
                   excerpt(footer_[0].text));
    for (std::size_t i = 0; chooses_columns_ && i < layout_.width() && row.text[0] != '"'; ++i)
      if (layout_.is_label(i) && kind_of(cells[i]) == CellKind::kNumber)
        file_.refuse(row.line, "column {} has held labels, but here a number; see --columns",
                     i + 1);
    look_for_mark(cells);
    values_.clear();
    for (const std::size_t column : columns_)
      values_.push_back(value_of(row, column, cells[column]));
    for (std::size_t i = 0; i < summaries_.size(); ++i) summaries_[i].add(values_[i]);
    ++rows_;
    hand_over(row, [&] { request_.check_size(rows_, values_.size()); });
    hand_over(row, [&] { take_row(values_); });
    if (rows_ == 1) first_ = row;
    last_ = std::move(row);
  }

  // Returns which rows and columns were used.
  std::string finish() const {
    if (rows_ == 0) return "no rows";
    if (request_.may_have_index_or_total && !summaries_.empty()) {
      if (!request_.arguments.has("--rows")) {
        check_total(last_, &ColumnSummary::last, first_, file_.advice("--rows", rows_ - 1));
        check_total(first_, &ColumnSummary::first, last_, file_.advice("--skip", first_.line));
      }
      if (chooses_columns_ && columns_.size() > 1) check_index_and_classes();
    }
    for (const Row& row : footer_) {
      // Against so few rows, the footer may be the table.
      if (footer_.size() >= rows_ && has_digit(row.text))
        file_.refuse(row.line, "{} may be a footer{}, or data under a title{}", excerpt(row.text),
                     file_.advice("--rows", rows_), file_.advice("--skip", last_.line));
      leave_out("footer", row);
    }
    const std::string lines = rows_ == 1 ? "line " : fmt::format("lines {}-", first_.line);
    return fmt::format("{} from {}{}, and {}{}", counted(rows_, "row"), lines, last_.line,
                       columns_without({}).describe(layout_.width()), names_);
  }

 private:
  void leave_out(std::string_view what, const Row& row) const {
    file_.note(row.line, fmt::format("left out the {} {}", what, excerpt(row.text)));
  }

  void hand_over(const Row& row, const auto& call) const try {
    call();
  } catch (const InputError& error) {
    file_.refuse(row.line, "{}", error.what());
  }

  void take_header(const Row& row) {
    constexpr std::size_t kMostShown = 8;
    Cells cells = layout_.split(row);
    if (heading_.lacks_first_name && layout_.is_label(0)) cells.emplace(cells.begin());
    cells.resize(layout_.width());
    Cells names;
    for (const std::size_t column : columns_) {
      const std::string_view name = names.emplace_back(cells[column]);
      if (name.empty() && column == 0) doubt_column(row, column, "has no name", "an index");
      if (folded(name) == "id") doubt_column(row, column, "is named " + excerpt(name), "an index");
      if (names.size() <= kMostShown) names_ += (names_.empty() ? ": " : ", ") + excerpt(name);
    }
    if (names.size() > kMostShown) names_ += ", ...";
    hand_over(row, [&] { request_.check_names(names); });
  }

  // A total's label is a word, or is left empty. That of a row called c or p3 is neither.
  void check_total(const Row& row, double ColumnSummary::* values, const Row& other,
                   const std::string& without_it) const {
    const Cells own = layout_.split(row);
    const Cells usual = layout_.split(other);
    for (std::size_t i = 0; i < layout_.width(); ++i)
      if (layout_.is_label(i) && own[i] != usual[i] && own[i].size() != 1 &&
          !(has_digit(own[i]) && has_digit(usual[i])) && is_total(summaries_, values))
        file_.refuse(row.line, "this row adds up the others, so it may be a total{}, or data{}",
                     without_it, file_.advice("--rows", rows_));
  }

  void check_index_and_classes() const {
    constexpr std::size_t kBeyondChance = 4;
    const bool is_unnamed = heading_.lacks_first_name && columns_[0] == 0 &&
                            (layout_.width() > 2 || !file_.dialect().delimiter);
    if (summaries_[0].counts_rows &&
        (is_unnamed ? rows_ > 1 : heading_.has_header && rows_ >= kBeyondChance))
      doubt_column(first_, columns_[0], "goes up in ones", "an index");
    if (heading_.has_header && summaries_.back().may_be_classes() &&
        !std::ranges::all_of(summaries_, &ColumnSummary::is_whole))
      doubt_column(first_, columns_.back(), "has only a few whole numbers", "classes");
  }

  Columns columns_without(std::optional<std::size_t> left_out) const {
    Columns others;
    for (const std::size_t column : columns_)
      if (column != left_out) others.add(column, column + 1);
    return others;
  }

  void doubt_column(const Row& row, std::size_t column, std::string_view sign,
                    const char* meaning) const {
    if (chooses_columns_ && columns_.size() > 1)
      file_.refuse(row.line, "column {} {}, so it may be {}{}, or data{}", column + 1, sign,
                   meaning, file_.advice("--columns", columns_without(column).list()),
                   file_.advice("--columns", columns_without({}).list()));
  }

  // A number shows the decimal mark if only one of the two lets it be read.
  void look_for_mark(const Cells& cells) {
    for (std::size_t i = 0; !mark_ && i < columns_.size(); ++i) {
      if (columns_[i] >= cells.size()) continue;
      const std::string_view cell = cells[columns_[i]];
      if (cell.find_first_of(".,") == std::string_view::npos)
        has_whole_number_[columns_[i]] = true;
      else if (const bool point = parse_number<double>(cell, '.').has_value();
               point != parse_number<double>(cell, ',').has_value())
        mark_ = point ? '.' : ',';
    }
  }

  // For 1,234 and 1.234, while no number has shown the mark. Programs write the second all the
  // time, so it is in doubt only beside semicolons, which go with commas, or among whole numbers.
  bool may_have_either_mark(std::size_t column, std::string_view cell) const {
    if (cell.find(',') != std::string_view::npos) return true;
    if (cell.find('.') == std::string_view::npos) return false;
    if (layout_.delimiter == ',' && layout_.width() > 1) return false;
    return layout_.delimiter == ';' || request_.is_whole() || has_whole_number_[column];
  }

  double value_of(const Row& row, std::size_t column, std::string_view cell) const {
    const auto place = [&] {
      return fmt::format("column {}: {}", column + 1,
                         cell.empty() ? "an empty cell" : excerpt(cell));
    };
    const char mark = mark_.value_or('.');
    const std::optional<double> number = parse_number<double>(cell, mark);
    if (!number && kind_of(cell) == CellKind::kNumber)
      file_.refuse(row.line, "{} does not have the table's decimal mark, '{}'", place(), mark);
    if (!number) refuse_row(row, place() + " is not a finite number");
    if (!mark_ && may_have_either_mark(column, cell))
      file_.refuse(row.line, "{} may be {}{}, or {}{}", place(), *number,
                   file_.advice("--decimal", "point"), *parse_number<double>(cell, ','),
                   file_.advice("--decimal", "comma"));
    if (const auto objection = objection_to(*number, request_))
      file_.refuse(row.line, "{} {}", place(), *objection);
    if (request_.see_value) request_.see_value(*number);
    // Rounding to a double and then to a float can miss the nearest float.
    return request_.type == ValueType::kFloat ? *parse_number<float>(cell, mark) : *number;
  }

  [[noreturn]] void refuse_row(const Row& row, const std::string& cause) const {
    std::string way_out;
    if (rows_ == 0)
      way_out = ", unless the line is a title or a header" + file_.advice("--skip", row.line);
    else if (const Cells cells = layout_.split(row);
             count_letters(cells[0]) > 0 && (!layout_.is_label(0) || filled_width(cells) == 1))
      way_out = ", unless the data ends above it" + file_.advice("--rows", rows_);
    file_.refuse(row.line, "{}; correct it{}", cause, way_out);
  }

  const RowReader& file_;
  const TableRequest& request_;
  const Layout& layout_;
  Heading heading_;
  bool chooses_columns_ = !request_.arguments.has("--columns");
  std::size_t most_rows_ = chosen_rows(request_.arguments);
  std::vector<std::size_t> columns_;
  std::string names_;                     // Of those columns, for the note.
  std::vector<ColumnSummary> summaries_;  // Of those columns, unless they are very many.
  std::optional<char> mark_ = file_.dialect().decimal_mark;  // Or none until a number shows it.
  std::vector<bool> has_whole_number_ = std::vector<bool>(layout_.width());  // Up to that number.
  std::vector<double> values_;                                               // Of the latest row.
  std::size_t rows_ = 0;
  Row first_;
  Row last_;
  std::vector<Row> footer_;
};

}  // namespace

std::string read_delimited(const std::filesystem::path& path, const TableRequest& request,
                           const TakeRow& take_row) {
  RowReader file(path, request);
  std::vector<Row> sample;
  Layout layout;
  while (sample.empty()) {
    sample = read_sample(file);
    if (sample.empty()) return "no rows";
    layout = find_layout(sample, file.dialect());
    std::erase_if(sample, [&](const Row& row) { return is_comment(row, layout, file); });
  }
  Body body(file, request, layout, sample);
  for (std::size_t i = body.heading_rows(); !body.is_full(); ++i) {
    std::optional<Row> row = i < sample.size() ? std::move(sample[i]) : file.next();
    if (!row) break;
    body.add(std::move(*row), take_row);
  }
  return body.finish();
}

}  // namespace warpbook::io::table
