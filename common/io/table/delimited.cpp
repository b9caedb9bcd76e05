#include "io/table/delimited.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "io/errors.hpp"
#include "io/table/cells.hpp"
#include "io/table/layout.hpp"
#include "io/table/rows.hpp"
#include "io/table/selection.hpp"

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

// The decimal mark, if the cell is a number with only one of the two.
std::optional<char> mark_shown_by(std::string_view cell) {
  if (cell.find_first_of(".,") == std::string_view::npos) return std::nullopt;
  const bool point = parse_number<double>(cell, '.').has_value();
  if (point == parse_number<double>(cell, ',').has_value()) return std::nullopt;
  return point ? '.' : ',';
}

// Turns rows of data into values, and refuses any that does not fit the layout.
template <class T>
class Body {
 public:
  Body(const RowReader& file, const TableRequest& request, const TakeRow<T>& take_row,
       Layout layout, std::span<const Row> sample)
      : file_(file),
        request_(request),
        take_row_(take_row),
        layout_(std::move(layout)),
        columns_(chosen_columns(request.arguments, layout_.width)),
        mark_(layout_.decimal_mark),
        first_line_(sample[0].line) {
    if (chooses_columns_) leave_out_labels_and_blanks(sample[0]);
    for (const Row& row : sample) look_for_mark(split_cells(row.text, layout_.delimiter));
  }

  void take_header(const Row& row) const {
    Cells cells = split_cells(row.text, layout_.delimiter);
    // R gives the column of row names no name.
    if (filled_width(cells) + 1 == layout_.width && layout_.is_label(0))
      cells.emplace(cells.begin());
    cells.resize(layout_.width);
    Cells names;
    for (const std::size_t column : columns_) {
      if (chooses_columns_ && columns_.size() > 1 && names_identifiers(cells[column]))
        file_.refuse(row.line, fmt::format("column {} is named {}, so its numbers may be labels; "
                                           "say with --columns which columns to use",
                                           column + 1, excerpt(cells[column])));
      names.push_back(cells[column]);
    }
    hand_over(row, [&] { request_.check_names(names); });
  }

  void add(const Row& row) {
    const Cells cells = split_cells(row.text, layout_.delimiter);
    if (cells.size() < layout_.width || filled_width(cells) != layout_.width) {
      if (rows_ > 0 && is_footer(cells)) return footer_.push_back(row);
      if (cells.size() < layout_.width || filled_width(cells) > layout_.width)
        refuse_ragged(row, cells);
    }
    if (!footer_.empty())
      file_.refuse(footer_[0].line,
                   fmt::format("{} stands among the rows of numbers; remove it or start it with #",
                               excerpt(footer_[0].text)));
    if ((rows_ + 1) * columns_.size() > kMaxTableValues)
      file_.refuse(row.line,
                   fmt::format("the table passes the limit of {} values", kMaxTableValues));
    check_labels(row, cells);
    look_for_mark(cells);
    values_.clear();
    for (const std::size_t column : columns_)
      values_.push_back(value_of(row, column, cells[column]));
    if (rows_ == 0) first_value_ = values_[0];
    counts_rows_ = counts_rows_ && values_[0] == first_value_ + rows_;
    ++rows_;
    hand_over(row, [&] { take_row_(values_); });
  }

  void finish() const {
    if (total_line_)
      file_.refuse(*total_line_,
                   "this last row looks like a total of the others; remove it, or name the "
                   "--columns to read it as data");
    for (const Row& row : footer_)
      file_.note(row.line, fmt::format("left out the footer {}", excerpt(row.text)));
    constexpr std::size_t kBeyondChance = 4;
    if (chooses_columns_ && counts_rows_ && rows_ >= kBeyondChance && columns_.size() > 1)
      file_.note(
          first_line_,
          fmt::format(
              "read column {} as data, though it counts the rows; --columns can leave it out",
              columns_[0] + 1));
  }

 private:
  void hand_over(const Row& row, const auto& call) const {
    try {
      call();
    } catch (const InputError& error) {
      file_.refuse(row.line, error.what());
    }
  }

  void leave_out_labels_and_blanks(const Row& first) {
    const Cells cells = split_cells(first.text, layout_.delimiter);
    for (const std::size_t column : columns_) {
      if (!layout_.is_label(column)) continue;
      labels_.push_back(column);
      file_.note(first.line,
                 fmt::format("left out column {}, which holds no numbers: {}", column + 1,
                             excerpt(column < cells.size() ? cells[column] : "")));
    }
    if (cells.size() > layout_.width && cells[layout_.width].empty())
      file_.note(first.line,
                 fmt::format("left out the empty cells after column {}", layout_.width));
    std::erase_if(columns_, [&](std::size_t column) { return layout_.is_label(column); });
  }

  void check_labels(const Row& row, const Cells& cells) {
    total_line_.reset();
    for (const std::size_t column : labels_) {
      if (kind_of(cells[column]) == CellKind::kNumber)
        file_.refuse(row.line, fmt::format("column {} has held labels since line {}, but here the "
                                           "number {}; say with --columns which to use",
                                           column + 1, first_line_, excerpt(cells[column])));
      if (is_total(cells[column])) total_line_ = row.line;
    }
  }

  void look_for_mark(const Cells& cells) {
    for (std::size_t i = 0; !mark_ && i < columns_.size(); ++i)
      if (columns_[i] < cells.size()) mark_ = mark_shown_by(cells[columns_[i]]);
  }

  bool is_footer(const Cells& cells) const {
    return is_prose(cells, layout_) &&
           (layout_.delimiter == ' ' || std::none_of(cells.begin(), cells.end(), [](auto cell) {
              return kind_of(cell) == CellKind::kNumber;
            }));
  }

  T value_of(const Row& row, std::size_t column, std::string_view cell) {
    const char mark = mark_.value_or('.');
    const std::optional<double> number = parse_number<double>(cell, mark);
    if (!number) refuse_cell(row, column, cell, why_unreadable(row, cell));
    if (!mark_ && is_doubtful(cell))
      refuse_cell(row, column, cell,
                  "may be a fraction or have its thousands grouped; give --decimal comma or "
                  "--decimal point");
    if (const auto objection = objection_to<T>(*number, request_.largest))
      refuse_cell(row, column, cell, *objection);
    if (!noted_grouping_ &&
        cell.find_first_of(mark == '.' ? ", " : ". ") != std::string_view::npos) {
      file_.note(row.line,
                 fmt::format("read {} as {}, and others like it", excerpt(cell), *number));
      noted_grouping_ = true;
    }
    // Rounding to a double and then to a float can miss the nearest float.
    if constexpr (std::is_same_v<T, float>) return *parse_number<float>(cell, mark);
    return static_cast<T>(*number);
  }

  // For numbers such as 1,234. A point is in doubt only beside semicolons, which go with commas.
  bool is_doubtful(std::string_view cell) const {
    return cell.find_first_of(layout_.delimiter == ';' ? ".," : ",") != std::string_view::npos;
  }

  std::string why_unreadable(const Row& row, std::string_view cell) const {
    switch (kind_of(cell)) {
      case CellKind::kNumber:
        return fmt::format("does not have the table's decimal mark, '{}'; use one mark throughout",
                           mark_.value_or('.'));
      case CellKind::kEmpty:
      case CellKind::kMissing:
        return "is no finite number; fill it in, remove the row or choose other --columns" +
               heading_hint(row);
      default:
        return "is not a number; correct it or choose other --columns" + heading_hint(row);
    }
  }

  std::string heading_hint(const Row& row) const {
    if (row.line != first_line_) return "";
    return fmt::format(". If the line is a header or a title, give --skip {}", row.line);
  }

  [[noreturn]] void refuse_cell(const Row& row, std::size_t column, std::string_view cell,
                                std::string_view cause) const {
    file_.refuse(row.line, fmt::format("column {}: {} {}", column + 1,
                                       cell.empty() ? "an empty cell" : excerpt(cell), cause));
  }

  [[noreturn]] void refuse_ragged(const Row& row, const Cells& cells) const {
    const bool commas_may_be_decimal =
        layout_.delimiter == ',' && parse_number<double>(row.text, ',');
    const std::size_t count = filled_width(cells);
    file_.refuse(
        row.line,
        fmt::format("this row has {} cell{}, but line {} has {}; make the rows the same length{}{}",
                    count, count == 1 ? "" : "s", layout_.model_line, layout_.width,
                    commas_may_be_decimal ? ", or give --decimal comma" : "", heading_hint(row)));
  }

  const RowReader& file_;
  const TableRequest& request_;
  const TakeRow<T>& take_row_;
  Layout layout_;
  bool chooses_columns_ = !request_.arguments.has("--columns");
  std::vector<std::size_t> columns_;
  std::vector<std::size_t> labels_;  // The columns left out without being asked.
  std::optional<char> mark_;         // Unknown until a number shows it.
  std::size_t first_line_;
  std::optional<std::size_t> total_line_;
  bool noted_grouping_ = false;
  std::vector<Row> footer_;
  std::vector<T> values_;  // Of the latest row.
  std::size_t rows_ = 0;
  double first_value_ = 0;
  bool counts_rows_ = true;  // The first column has gone up in ones.
};

}  // namespace

template <class T>
void read_delimited(const std::filesystem::path& path, const TableRequest& request,
                    const TakeRow<T>& take_row) {
  RowReader file(path, request);
  const std::vector<Row> sample = read_sample(file);
  const Layout layout = find_layout(sample, request.arguments, file);
  const std::span<const Row> data = std::span(sample).subspan(layout.first_data_row);
  if (!data.empty()) {
    Body<T> body(file, request, take_row, layout, data);
    if (layout.has_header) body.take_header(sample[layout.first_data_row - 1]);
    for (const Row& row : data) body.add(row);
    while (const std::optional<Row> row = file.next()) body.add(*row);
    body.finish();
  }
  file.note_lines_left_out();
}

template void read_delimited(const std::filesystem::path&, const TableRequest&,
                             const TakeRow<float>&);
template void read_delimited(const std::filesystem::path&, const TableRequest&,
                             const TakeRow<double>&);
template void read_delimited(const std::filesystem::path&, const TableRequest&,
                             const TakeRow<std::int32_t>&);

}  // namespace warpbook::io::table
