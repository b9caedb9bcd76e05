// Tables of numbers as people save them. One reader serves every lab; docs/files.md has the rules.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/half.hpp"
#include "io/options.hpp"

namespace warpbook::io {

inline constexpr std::size_t kMaxTableValues = std::size_t{1} << 30;  // In a file that is read.

template <class T>
struct Table {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<T> values;  // Row by row.
};

enum class ValueType { kDouble, kFloat, kInt32, kUint32 };

struct TableRequest {
  Arguments arguments;  // The values of with_table_options(), such as --columns.
  // A value of greater magnitude is refused, with its line.
  double largest = std::numeric_limits<double>::max();
  // Told which rows and columns were used, and of a title, a header or a footer.
  std::function<void(const std::string&)> note = [](const std::string&) {};
  // Told the names of the columns in use, if there is a header. It may throw as a TakeRow does.
  std::function<void(std::span<const std::string_view>)> check_names = [](auto) {};
  // Told a size that the table will reach, before any memory is set aside for it. It may throw too.
  std::function<void(std::size_t rows, std::size_t columns)> check_size = [](auto, auto) {};
  // If set, it is told the shape of a .npy, which may then have more than two dimensions. That is a
  // stack of tables, and is read as one with all their rows. It may throw too.
  std::function<void(std::span<const std::size_t>)> take_shape;
  // If set, it is told each value as it is written, before that is rounded to a float.
  std::function<void(double)> see_value;
  // False where a column that counts or a row that adds up is no surprise, as in an edge list.
  bool may_have_index_or_total = true;
  // False for a file that the table options do not describe, so that no message advises them.
  bool takes_options = true;
  ValueType type = ValueType::kDouble;  // What each value has to fit. read_table sets it.

  bool is_whole() const { return type == ValueType::kInt32 || type == ValueType::kUint32; }
};

// A check_size for a lab's limits.
std::function<void(std::size_t, std::size_t)> at_most(std::size_t rows, std::size_t columns);

// `own`, and then the options of every lab that reads a table.
std::vector<Option> with_table_options(std::vector<Option> own = {});

// Told of each row as it is read. An InputError that it throws is given the file's name and the line.
using TakeRow = std::function<void(std::span<const double>)>;

// Reads delimited text or NumPy's .npy. T is float, std::int32_t or std::uint32_t. Throws an
// InputError that names the file, the line and the cause. `check_row` is for a lab's own rules.
template <class T>
Table<T> read_table(
    const std::filesystem::path& path, TableRequest request,
    const TakeRow& check_row = [](auto) {});

// The same for a reader that keeps the values in a form of its own.
void read_rows(const std::filesystem::path& path, const TableRequest& request, const TakeRow& take);

// The double that prints as the float does: 1.02, and not 1.0199999809265137. A whole one is kept.
double as_printed(float value);

// Writes .npy if the name ends so, and otherwise plain CSV whose numbers read back exactly.
// T is float, std::int32_t or std::uint32_t.
template <class T>
void write_table(const std::filesystem::path& path, std::span<const T> values, std::size_t columns);

// Writes a .npy of float16 in this shape, or else CSV with the last length as its columns.
void write_halves(const std::filesystem::path& path, std::span<const HalfBits> values,
                  std::span<const std::size_t> shape);

template <class T>
using AppendRows = std::function<void(std::span<const T>)>;

// The same for a matrix too large to hold: `produce` appends its rows in order, any number at a
// time. If it throws, or appends other than `rows` rows, `path` is left untouched.
template <class T>
void write_table_in_bands(const std::filesystem::path& path, std::size_t rows, std::size_t columns,
                          const std::function<void(const AppendRows<T>&)>& produce);

}  // namespace warpbook::io
