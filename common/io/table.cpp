#include "io/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <deque>
#include <fstream>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/memory.hpp"
#include "io/table/delimited.hpp"
#include "io/table/npy.hpp"

namespace warpbook::io {
namespace {

template <class T>
void write_csv_rows(std::ostream& file, std::span<const T> values, std::size_t columns) {
  std::array<char, 32> cell{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    char* end = std::to_chars(&cell.front(), &cell.back(), values[i]).ptr;
    *end++ = (i + 1) % columns == 0 ? '\n' : ',';
    file.write(cell.data(), end - cell.data());
  }
}

}  // namespace

std::function<void(std::size_t, std::size_t)> at_most(std::size_t rows, std::size_t columns) {
  return [=](std::size_t table_rows, std::size_t table_columns) {
    if (table_columns > columns)
      throw InputError(fmt::format("the table has {} columns; choose at most {} with --columns",
                                   table_columns, columns));
    if (table_rows > rows) throw InputError(fmt::format("this lab takes at most {} rows", rows));
  };
}

std::vector<Option> with_table_options(std::vector<Option> own) {
  own.insert(
      own.end(),
      {
          {"--columns", "LIST", "The table's columns to use, counted from 1, as in 1,3,5-7"},
          {"--header", "yes|no", "Whether the table's first row names its columns"},
          Option{"--skip", "N", "Leave out the table's first N lines"}.integer(0, INT32_MAX),
          Option{"--rows", "N", "Use only the first N rows of data"}.integer(1, kMaxTableValues),
          {"--delimiter", "NAME",
           "What parts the cells: comma, semicolon, tab, space, bar or none"},
          {"--decimal", "point|comma", "The decimal mark in the table's numbers"},
          {"--comments", "yes|no", "Whether lines that start with #, % or // are comments"},
      });
  return own;
}

template <class T>
Table<T> read_table(const std::filesystem::path& path, TableRequest request,
                    const TakeRow& check_row) {
  constexpr std::size_t kRowsBetweenChecks = 1 << 16;
  Table<T> table;
  std::deque<T> values;  // A vector that grows can take three times its size.
  request.type = std::is_unsigned_v<T>   ? ValueType::kUint32
                 : std::is_integral_v<T> ? ValueType::kInt32
                                         : ValueType::kFloat;
  read_rows(path, request, [&](std::span<const double> row) {
    check_row(row);
    if (values.size() + row.size() > kMaxTableValues)
      throw InputError(fmt::format("the table passes the limit of {} values", kMaxTableValues));
    values.insert(values.end(), row.begin(), row.end());
    table.columns = row.size();
    if (++table.rows % kRowsBetweenChecks == 0)
      require_memory(2 * values.size() * sizeof(T), "the table");
  });
  table.values.assign(values.begin(), values.end());
  return table;
}

void read_rows(const std::filesystem::path& path, const TableRequest& request,
               const TakeRow& take) {
  const auto read = table::holds_npy(path) ? table::read_npy : table::read_delimited;
  request.note(fmt::format("{}: used {}", path.string(), read(path, request, take)));
}

double as_printed(float value) {
  if (value == std::trunc(value)) return value;
  std::array<char, 32> text{};
  double printed = value;
  std::from_chars(text.data(), std::to_chars(&text.front(), &text.back(), value).ptr, printed);
  return printed;
}

template <class T>
void write_table_in_bands(const std::filesystem::path& path, std::size_t rows, std::size_t columns,
                          const std::function<void(const AppendRows<T>&)>& produce) {
  const bool npy = path.extension() == ".npy";
  write_whole(path, [&](const std::filesystem::path& partial) {
    std::ofstream file(partial, std::ios::binary);
    const auto require = [&](bool holds, std::string_view cause) {
      if (!holds) throw SystemError(fmt::format("cannot write {}: {}", path.string(), cause));
    };
    const auto flush = [&] {
      const bool flushed = file.flush().good();
      require(flushed, std::strerror(errno));
    };
    if (npy) file << table::npy_header<T>(rows, columns);
    std::size_t written = 0;
    produce([&](std::span<const T> band) {
      if (band.empty()) return;
      require(columns > 0 && band.size() % columns == 0, "a band ends within a row");
      if (npy)
        file.write(reinterpret_cast<const char*>(band.data()), band.size_bytes());
      else
        write_csv_rows(file, band, columns);
      written += band.size();
      flush();  // So that a full disk stops the work now, not after the last band.
    });
    require(written == rows * columns, fmt::format("got {} of {} values", written, rows * columns));
    flush();
  });
}

template <class T>
void write_table(const std::filesystem::path& path, std::span<const T> values,
                 std::size_t columns) {
  write_table_in_bands<T>(path, columns == 0 ? 0 : values.size() / columns, columns,
                          [&](const AppendRows<T>& append) { append(values); });
}

void write_halves(const std::filesystem::path& path, std::span<const HalfBits> values,
                  std::span<const std::size_t> shape) {
  if (path.extension() == ".npy") {
    std::string bytes = table::npy_header('f', sizeof(HalfBits), shape);
    bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    write_file(path, bytes);
    return;
  }
  std::vector<float> floats(values.size());
  std::ranges::transform(values, floats.begin(), from_half);
  write_table<float>(path, floats, shape.back());
}

template Table<float> read_table(const std::filesystem::path&, TableRequest, const TakeRow&);
template Table<std::int32_t> read_table(const std::filesystem::path&, TableRequest, const TakeRow&);
template Table<std::uint32_t> read_table(const std::filesystem::path&, TableRequest,
                                         const TakeRow&);

template void write_table(const std::filesystem::path&, std::span<const float>, std::size_t);
template void write_table(const std::filesystem::path&, std::span<const std::int32_t>, std::size_t);
template void write_table(const std::filesystem::path&, std::span<const std::uint32_t>,
                          std::size_t);

template void write_table_in_bands(const std::filesystem::path&, std::size_t, std::size_t,
                                   const std::function<void(const AppendRows<float>&)>&);
template void write_table_in_bands(const std::filesystem::path&, std::size_t, std::size_t,
                                   const std::function<void(const AppendRows<std::int32_t>&)>&);
template void write_table_in_bands(const std::filesystem::path&, std::size_t, std::size_t,
                                   const std::function<void(const AppendRows<std::uint32_t>&)>&);

}  // namespace warpbook::io
