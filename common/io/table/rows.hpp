// Cuts a text file into rows, and a row into cells.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.hpp"
#include "io/table.hpp"

namespace warpbook::io::table {

struct Row {
  std::size_t line = 0;  // Where it starts, counted from 1. A quoted cell may span lines.
  std::string text;
};

using Cells = std::vector<std::string_view>;

// The cells without their quotes and padding. The delimiter ' ' stands for any run of blanks.
Cells split_cells(std::string_view row, char delimiter);

// How many cells there are up to the last that is not empty.
std::size_t filled_width(const Cells& cells);

// A text file's rows, less its comments, its empty rows and the lines that --skip names.
class RowReader {
 public:
  RowReader(const std::filesystem::path& path, const TableRequest& request);

  std::optional<Row> next();
  void note_lines_left_out() const;
  std::optional<char> declared_delimiter() const { return declared_delimiter_; }

  // Both put the file's name and the line before the message.
  void note(std::size_t line, std::string_view message) const;
  [[noreturn]] void refuse(std::size_t line, std::string_view message) const;

 private:
  struct Tally {
    std::size_t count = 0;
    std::size_t first_line = 0;

    void add(std::size_t line, std::size_t lines);
  };

  std::optional<std::string_view> next_line();
  void join_quoted_lines(Row& row);

  std::string name_;
  const TableRequest& request_;
  LineReader lines_;
  std::size_t line_ = 0;
  bool begun_ = false;
  std::optional<char> declared_delimiter_;
  Tally comments_;
  Tally gaps_;  // Empty rows between others.
};

}  // namespace warpbook::io::table
