#include "io/table/npy.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <fstream>

#include "io/errors.hpp"
#include "io/memory.hpp"
#include "io/plural.hpp"
#include "io/table/cells.hpp"
#include "io/table/selection.hpp"

namespace warpbook::io::table {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "as on every host that CUDA supports");

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kMaxHeaderBytes = 1 << 16;

template <class Stored>
double load(const char* bytes) {
  Stored value;
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

double load_half(const char* bytes) {
  return from_half(static_cast<HalfBits>(load<HalfBits>(bytes)));
}

struct Dtype {
  std::string_view code;  // The kind, then the size in bytes.
  double (*load)(const char*);

  std::size_t size() const { return code[1] - '0'; }
};

constexpr auto kDtypes = std::to_array<Dtype>({
    {"b1", load<std::uint8_t>},
    {"i1", load<std::int8_t>},
    {"i2", load<std::int16_t>},
    {"i4", load<std::int32_t>},
    {"i8", load<std::int64_t>},
    {"u1", load<std::uint8_t>},
    {"u2", load<std::uint16_t>},
    {"u4", load<std::uint32_t>},
    {"u8", load<std::uint64_t>},
    {"f2", load_half},
    {"f4", load<float>},
    {"f8", load<double>},
});

struct Array {
  Dtype dtype;
  bool big_endian = false;
  bool by_column = false;
  std::vector<std::size_t> shape;
  std::size_t rows = 0;  // Of all its tables, if it is a stack of them.
  std::size_t columns = 1;
};

constexpr const char* kDamagedHeader = "its .npy header is damaged; save it again with numpy.save";

template <class... Parts>
void require(bool holds, fmt::format_string<Parts...> cause, Parts&&... parts) {
  if (!holds) throw InputError(fmt::vformat(cause, fmt::make_format_args(parts...)));
}

std::string read_bytes(std::istream& file, std::size_t count) {
  std::string bytes(count, '\0');
  require(file.read(bytes.data(), count).good(), "the file is cut short");
  return bytes;
}

std::string read_dictionary(std::istream& file) {
  const int version = static_cast<unsigned char>(read_bytes(file, 8)[kMagic.size()]);
  require(version >= 1 && version <= 3, "it is .npy version {}; 1 to 3 can be read", version);
  std::string length = read_bytes(file, version == 1 ? 2 : 4);
  length.resize(4);
  const auto size = static_cast<std::size_t>(load<std::uint32_t>(length.data()));
  require(size <= kMaxHeaderBytes, kDamagedHeader);
  std::string dictionary = read_bytes(file, size);
  std::replace(dictionary.begin(), dictionary.end(), '"', '\'');
  std::erase(dictionary, ' ');
  return dictionary;
}

// The lengths in a tuple such as "(150,4)". Python 2 wrote them as "150L".
std::vector<std::size_t> parse_shape(std::string_view text) {
  require(text.starts_with('('), kDamagedHeader);
  text.remove_prefix(1);
  std::vector<std::size_t> lengths;
  while (!text.starts_with(')')) {
    std::size_t length = SIZE_MAX;  // Stays so if the number overflows.
    const auto [stop, error] = std::from_chars(text.begin(), text.end(), length);
    require(error != std::errc::invalid_argument, kDamagedHeader);
    lengths.push_back(length);
    text.remove_prefix(stop - text.begin());
    if (text.starts_with('L')) text.remove_prefix(1);
    if (text.starts_with(',')) text.remove_prefix(1);
  }
  return lengths;
}

// The product of the lengths, or SIZE_MAX if that overflows.
std::size_t count_of(std::span<const std::size_t> lengths) {
  std::size_t count = 1;
  for (const std::size_t length : lengths)
    if (__builtin_mul_overflow(count, length, &count)) count = SIZE_MAX;
  return count;
}

Array read_header(std::istream& file, bool may_be_stack) {
  const std::string dictionary = read_dictionary(file);
  const auto after = [&](std::string_view key) {
    const std::size_t at = dictionary.find(key);
    require(at != std::string::npos && at + key.size() < dictionary.size(), kDamagedHeader);
    return std::string_view(dictionary).substr(at + key.size());
  };

  const std::string_view descr = after("'descr':");
  const auto dtype = std::find_if(kDtypes.begin(), kDtypes.end(), [&](const Dtype& known) {
    return descr.find_first_of("<>|=") == 1 &&
           descr.substr(2).starts_with(fmt::format("{}'", known.code));
  });
  require(dtype != kDtypes.end(),
          "its dtype {} is no plain integer or float; save array.astype('float32')",
          excerpt(descr.substr(1, descr.find(',') - 2)));

  const std::string_view order = after("'fortran_order':");
  require(order.starts_with("True") || order.starts_with("False"), kDamagedHeader);

  const std::vector<std::size_t> shape = parse_shape(after("'shape':"));
  require(!shape.empty() && (shape.size() <= 2 || may_be_stack),
          "the array has {} dimensions; reshape it to 1 or 2", shape.size());
  return {.dtype = *dtype,
          .big_endian = descr[1] == '>',
          .by_column = order.starts_with("True"),
          .shape = shape,
          .rows = shape.size() == 1 ? shape[0] : count_of({shape.begin(), shape.end() - 1}),
          .columns = shape.size() == 1 ? 1 : shape.back()};
}

// Runs before anything is allocated, so that a false header costs nothing.
void check_size(const Array& array, std::size_t bytes_left) {
  require(array.columns == 0 || array.rows <= kMaxTableValues / array.columns,
          "its header claims {} by {} values, and the limit is {} in all", array.rows,
          array.columns, kMaxTableValues);
  const std::size_t bytes = array.rows * array.columns * array.dtype.size();
  require(bytes == bytes_left, "its header claims {} bytes of values, but {} follow; {}", bytes,
          bytes_left, bytes > bytes_left ? "the file is cut short" : "save one array a file");
}

// Where a row comes within a column in Fortran's order, which varies the first index fastest.
std::size_t place_in_column(const Array& array, std::size_t row) {
  if (array.shape.size() <= 2) return row;
  std::size_t place = 0;
  for (std::size_t axis = array.shape.size() - 1; axis-- > 0; row /= array.shape[axis])
    place = place * array.shape[axis] + row % array.shape[axis];
  return place;
}

double value_at(const Array& array, std::string& bytes, std::size_t row, std::size_t column) {
  const std::size_t size = array.dtype.size();
  char* const stored =
      &bytes[size * (array.by_column ? column * array.rows + place_in_column(array, row)
                                     : row * array.columns + column)];
  if (array.big_endian) std::reverse(stored, stored + size);  // No value is read twice.
  return array.dtype.load(stored);
}

}  // namespace

bool holds_npy(const fs::path& path) {
  std::error_code missing;
  if (!fs::is_regular_file(path, missing)) return false;  // A look into a pipe would use it up.
  std::string start(kMagic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  require(!start.starts_with("PK\3\4"),
          "{} is a zip archive, as .xlsx and .npz are; save the table as CSV or .npy",
          path.string());
  return start == kMagic;
}

std::string read_npy(const fs::path& path, const TableRequest& request, const TakeRow& take_row) {
  std::string place;
  try {
    std::ifstream file(path, std::ios::binary);
    const Array array = read_header(file, static_cast<bool>(request.take_shape));
    const std::size_t size = fs::file_size(path) - file.tellg();
    check_size(array, size);
    if (request.take_shape) request.take_shape(array.shape);
    if (size == 0) return "no rows";
    const std::size_t rows = std::min(array.rows, chosen_rows(request.arguments));
    const Columns columns = chosen_columns(request.arguments, array.columns);
    request.check_size(rows, columns.count);
    require_memory(size + columns.count * (rows * sizeof(float) + sizeof(double)), "it");
    std::string bytes = read_bytes(file, size);
    std::vector<double> values;
    for (std::size_t row = 0; row < rows; ++row) {
      place.assign(", row ").append(std::to_string(row + 1));
      values.clear();
      columns.for_each([&](std::size_t column) {
        const double value = values.emplace_back(value_at(array, bytes, row, column));
        if (const auto objection = objection_to(value, request)) {
          place += fmt::format(", column {}", column + 1);
          throw InputError(fmt::format("{} {}", value, *objection));
        }
        if (request.see_value) request.see_value(value);
      });
      take_row(values);
    }
    return fmt::format("{} of {}, and {}", counted(rows, "row"), array.rows,
                       columns.describe(array.columns));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}{}: {}", path.string(), place, error.what()));
  }
}

std::string npy_header(char kind, std::size_t bytes, std::span<const std::size_t> shape) {
  const std::string dictionary =
      fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}{}), }}", kind, bytes,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  // The format pads the header to a multiple of 64 bytes.
  constexpr std::size_t kBefore = kMagic.size() + 4;
  const std::size_t length = (kBefore + dictionary.size()) / 64 * 64 + 64 - kBefore;
  const std::string version_and_length{1, 0, static_cast<char>(length),
                                       static_cast<char>(length >> 8)};
  return fmt::format("{}{}{:{}}\n", kMagic, version_and_length, dictionary, length - 1);
}

template <class T>
std::string npy_header(std::size_t rows, std::size_t columns) {
  const char kind = std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
  return npy_header(kind, sizeof(T), std::array{rows, columns});
}

template std::string npy_header<float>(std::size_t, std::size_t);
template std::string npy_header<std::int32_t>(std::size_t, std::size_t);
template std::string npy_header<std::uint32_t>(std::size_t, std::size_t);

}  // namespace warpbook::io::table
