// `warpbook run transpose`: from options and files to a problem, and from an answer to a result.
#include <fstream>

#include "io/image.hpp"
#include "io/memory.hpp"
#include "io/rounding_watch.hpp"
#include "io/table.hpp"
#include "transpose/problem/parts.hpp"

namespace transpose {
namespace {

constexpr int kDefaultHeight = 3;
constexpr int kDefaultWidth = 4;
constexpr std::size_t kLongestSideShown = 8;

void require_room(const lab::Request& request, double elements) {
  constexpr std::array kPerElement{4.5, 0.9, 1.5, 1.4, 0.5};
  const double bytes = 2 * elements * sizeof(float);
  request.require_room({bytes, bytes, elements * kPerElement[request.stage]});
}

std::vector<io::Option> options() {
  const auto side = [](const char* name, const char* what, int usual) {
    return io::Option{
        name, "N",
        fmt::format("With no input, the {} of a matrix of 1, 2, 3 and so on (default {})", what,
                    usual)}
        .without("--input")
        .integer(0, io::kMaxTableValues);
  };
  return io::with_table_options({
      {"--input", "FILE", "A table of numbers, or a PNG, PGM or PPM image"},
      {"--output", "FILE", "Write the transpose: a table as CSV or .npy, an image as an image"},
      side("--height", "rows", kDefaultHeight),
      side("--width", "columns", kDefaultWidth),
  });
}

// A pipe is not looked into, since that would use up its first bytes.
bool holds_image(const std::string& path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return false;
  std::string start(16, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return io::is_image(start);
}

// A pixel is one element: a float holds the 24 bits of its channels exactly.
Input matrix_of(const io::Image& image) {
  Input input{.rows = std::size_t(image.height), .columns = std::size_t(image.width)};
  input.elements.resize(input.rows * input.columns);
  auto sample = image.samples.begin();
  for (float& element : input.elements)
    for (int channel = 0; channel < image.channels; ++channel)
      element = element * 256 + static_cast<float>(*sample++);
  return input;
}

std::vector<std::uint8_t> samples_of(const Output& output, int channels) {
  std::vector<std::uint8_t> samples;
  samples.reserve(output.elements.size() * channels);
  for (const float element : output.elements)
    for (int shift = 8 * (channels - 1); shift >= 0; shift -= 8)
      samples.push_back(static_cast<std::uint32_t>(element) >> shift & 0xff);
  return samples;
}

lab::Result run_on_image(const lab::Request& request, const std::string& file) {
  for (const io::Option& option : io::with_table_options())
    if (request.arguments.has(option.name))
      throw InputError(fmt::format("{} is for tables, and {} is an image", option.name, file));
  const io::Image image = io::read_image(file, request.note);
  const auto path = request.arguments.text("--output");
  if (path) io::require_image_name(*path, image.channels);
  require_room(request, 1.0 * image.width * image.height);
  const Output output = request.solve(matrix_of(image));
  if (path)
    io::write_image(
        *path, {image.height, image.width, image.channels, samples_of(output, image.channels)});
  return {{"width", std::int64_t{image.height}},
          {"height", std::int64_t{image.width}},
          {"channels", std::int64_t{image.channels}}};
}

void require_within_limit(std::size_t rows, std::size_t columns) {
  if (columns > 0 && rows > io::kMaxTableValues / columns)
    throw InputError(fmt::format("a matrix of {} x {} passes the limit of {} elements", rows,
                                 columns, io::kMaxTableValues));
}

// The values are read as doubles, to see whether a float holds them.
Input read_matrix(const lab::Request& request, const std::string& path) {
  // The shortest spelling of the largest float lies a little above it.
  constexpr double kLargest = std::numeric_limits<float>::max() * (1 + 0x1p-26);
  Input input;
  io::RoundingWatch rounding;
  const auto add_row = [&](std::span<const double> row) {
    input.columns = row.size();
    require_within_limit(++input.rows, input.columns);
    if (const std::size_t size = input.rows * input.columns; size > input.elements.capacity())
      io::require_memory(3 * size * sizeof(float), "the table");  // While the vector grows.
    for (const double value : row) rounding.see(value, input.elements.emplace_back(value));
  };
  io::read_rows(path,
                {.arguments = request.arguments,
                 .largest = kLargest,
                 .note = request.note,
                 .check_size = require_within_limit},
                add_row);
  rounding.tell(path, "32-bit floats", request.note);
  require_room(request, static_cast<double>(input.elements.size()));
  return input;
}

Input make_matrix(const lab::Request& request) {
  const std::size_t rows = request.arguments.integer("--height").value_or(kDefaultHeight);
  const std::size_t columns = request.arguments.integer("--width").value_or(kDefaultWidth);
  require_within_limit(rows, columns);
  require_room(request, static_cast<double>(rows * columns));
  return counting_matrix(rows, columns);
}

// The file keeps its shape even if one side is 0.
void write_matrix(const std::string& path, std::span<const float> elements, std::size_t rows,
                  std::size_t columns) {
  io::write_table_in_bands<float>(path, rows, columns,
                                  [&](const io::AppendRows<float>& append) { append(elements); });
}

lab::Field::Matrix as_rows(std::span<const float> elements, std::size_t columns) {
  lab::Field::Matrix rows(elements.size() / columns);
  for (std::size_t i = 0; i < elements.size(); ++i)
    rows[i / columns].push_back(io::as_printed(elements[i]));
  return rows;
}

lab::Result run(const lab::Request& request) {
  const auto file = request.arguments.text("--input");
  if (file && holds_image(*file)) return run_on_image(request, *file);
  const Input input = file ? read_matrix(request, *file) : make_matrix(request);
  const auto path = request.arguments.text("--output");
  for (const char* ending : {".png", ".pgm", ".ppm"})
    if (path && path->ends_with(ending))
      throw InputError(fmt::format(
          "cannot write {}: the input is not an image, so name a .csv or .npy file", *path));
  const Output output = request.solve(input);
  if (path) write_matrix(*path, output.elements, input.columns, input.rows);
  lab::Result result{{"rows", std::uint64_t{input.columns}},
                     {"columns", std::uint64_t{input.rows}}};
  if (!input.elements.empty() && std::max(input.rows, input.columns) <= kLongestSideShown)
    result.push_back({"output", as_rows(output.elements, input.rows)});
  return result;
}

std::string save_input(const Input& input, const std::string& path) {
  if (std::ranges::any_of(input.elements, [](float element) { return std::isinf(element); }))
    throw InputError("this case has infinities, which --input would refuse in a table");
  write_matrix(path, input.elements, input.rows, input.columns);
  return "";
}

}  // namespace

lab::RunCommand run_command() { return {options(), run, save_input}; }

}  // namespace transpose
