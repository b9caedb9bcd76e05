// `warpbook run attention`: from options and files to a problem, and from an answer to a result.
#include <fmt/ranges.h>

#include "attention/problem/parts.hpp"
#include "io/process.hpp"
#include "io/rounding_watch.hpp"
#include "io/table.hpp"

namespace attention {
namespace {

constexpr int kDefaultLength = 100;
constexpr int kMostRowsShown = 8;

using Lengths = std::vector<std::size_t>;

struct Array {
  std::string path;
  Lengths lengths;  // As in the file: any number for the heads, then the length, then kDim.
  Halves values;
};

// The output takes the queries' lengths.
struct Job {
  Input input;
  Lengths lengths;
};

Array read_array(const std::string& path, const lab::Request& request) {
  Array array{path};
  const io::TableRequest table{
      .arguments = request.arguments,
      .largest = kMaxElement,
      .note = request.note,
      .take_shape = [&](auto shape) { array.lengths.assign(shape.begin(), shape.end()); },
      .may_have_index_or_total = false};
  io::RoundingWatch rounding;
  io::read_rows(path, table, [&](std::span<const double> row) {
    if (row.size() != kDim)
      throw InputError(fmt::format("a query, key or value has {} numbers, but this row has {}",
                                   kDim, row.size()));
    if (array.values.size() / kDim == kMaxRows)
      throw InputError(fmt::format("this lab takes at most {} rows", kMaxRows));
    for (const double value : row)
      rounding.see(value, io::from_half(array.values.emplace_back(io::to_half(value))));
  });
  rounding.tell(path, "16-bit floats", request.note);
  if (array.values.empty()) throw InputError(fmt::format("{} has no numbers", path));
  if (array.lengths.size() <= 2)
    array.lengths = {array.values.size() / kDim, kDim};
  else if (request.arguments.has("--rows") || request.arguments.has("--heads"))
    throw InputError(fmt::format(
        "{} gives its own heads and length; --rows and --heads are for two dimensions", path));
  array.lengths.back() = kDim;  // --columns may have chosen among more.
  return array;
}

Shape checked_shape(const lab::Request& request, std::size_t heads, std::size_t length) {
  if (heads > kMaxHeads || length > kMaxLength || heads * length > kMaxRows)
    throw InputError(
        fmt::format("there are {} heads of length {}; the limits are {} heads, a length of {}, and "
                    "{} rows in all",
                    heads, length, kMaxHeads, kMaxLength, kMaxRows));
  const Shape shape{static_cast<int>(heads), static_cast<int>(length),
                    request.arguments.has("--causal")};
  constexpr std::array kInstructionsPerScore{15.0, 15.0, 13.0, 6.0, 0.7};
  const double bytes = 4.0 * sizeof(io::HalfBits) * kDim * static_cast<double>(rows_in(shape));
  const bool stores_scores = request.stage < 2;
  request.require_room(
      {bytes, bytes + (stores_scores ? sizeof(float) * scores_in(shape) : 0),
       kInstructionsPerScore[request.stage] * scores_in(shape),
       stores_scores ? "use a shorter length, or a stage from v2 on" : "use a shorter length"});
  return shape;
}

Job read_job(const lab::Request& request) {
  const auto read = [&](const char* option) {
    const auto path = request.arguments.text(option);
    if (!path)
      throw InputError(fmt::format(
          "{} is missing: give Q with --input, K with --keys and V with --values", option));
    return read_array(*path, request);
  };
  Array q = read("--input");
  Array k = read("--keys");
  Array v = read("--values");
  for (const Array* other : {&k, &v})
    if (other->lengths != q.lengths)
      throw InputError(fmt::format(
          "the sizes do not agree: {} is {} and {} is {}, but Q, K and V need the same shape",
          q.path, fmt::join(q.lengths, " x "), other->path, fmt::join(other->lengths, " x ")));
  const std::size_t rows = q.values.size() / kDim;
  if (const auto given = request.arguments.integer("--heads")) {
    const auto heads = static_cast<std::size_t>(*given);
    if (rows % heads != 0)
      throw InputError(
          fmt::format("the {} rows of {} do not make {} heads of one length", rows, q.path, heads));
    q.lengths = {heads, rows / heads, kDim};
  }
  const std::size_t length = q.lengths[q.lengths.size() - 2];
  return {{checked_shape(request, rows / length, length), std::move(q.values), std::move(k.values),
           std::move(v.values)},
          q.lengths};
}

Lengths lengths_of(Shape shape) {
  return {static_cast<std::size_t>(shape.heads), static_cast<std::size_t>(shape.length), kDim};
}

Job make_job(const lab::Request& request) {
  const io::Arguments& given = request.arguments;
  if (given.has("--input") || given.has("--keys") || given.has("--values"))
    return read_job(request);
  const Shape shape = checked_shape(request, given.integer("--heads").value_or(1),
                                    given.integer("--length").value_or(kDefaultLength));
  lab::Random random(request.seed);
  return {random_heads(random, shape), lengths_of(shape)};
}

std::vector<io::Option> options() {
  return io::with_table_options({
      {"--input", "FILE", "The queries Q, as a table or .npy with rows of 64 (default: random)"},
      {"--keys", "FILE", "The keys K, in the same shape"},
      {"--values", "FILE", "The values V, in the same shape"},
      {"--output", "FILE", "Write the result, as CSV or a .npy of float16"},
      {"--causal", "", "Let query i see only keys 0 to i"},
      io::Option{"--heads", "N", "The heads, which follow each other in a table (default 1)"}
          .integer(1, kMaxHeads),
      io::Option{"--length", "N",
                 fmt::format("With no input, the queries of a head (default {})", kDefaultLength)}
          .without("--input")
          .integer(1, kMaxLength),
  });
}

lab::Result summarize(Shape shape, const Output& output) {
  double squares = 0;
  for (const io::HalfBits half : output.out) squares += std::pow(io::from_half(half), 2);
  lab::Result result{{"heads", std::int64_t{shape.heads}},
                     {"length", std::int64_t{shape.length}},
                     {"mask", shape.causal ? "causal" : "none"},
                     {"norm", std::sqrt(squares)}};
  if (rows_in(shape) > kMostRowsShown) return result;
  std::vector<double> column(rows_in(shape));
  for (std::size_t row = 0; row < column.size(); ++row)
    column[row] = io::as_printed(io::from_half(output.out[row * kDim]));
  result.push_back({"first_column", std::move(column)});
  return result;
}

lab::Result run(const lab::Request& request) {
  const Job job = make_job(request);
  const Output output = request.solve(job.input);
  if (const auto path = request.arguments.text("--output"))
    io::write_halves(*path, output.out, job.lengths);
  return summarize(job.input.shape, output);
}

std::string save_input(const Input& input, const std::string& path) {
  if (input.q.empty()) throw InputError("this case has no rows, and `run` takes no empty file");
  const std::string keys = lab::path_beside(path, "keys");
  const std::string values = lab::path_beside(path, "values");
  const Lengths lengths = lengths_of(input.shape);
  io::write_halves(path, input.q, lengths);
  io::write_halves(keys, input.k, lengths);
  io::write_halves(values, input.v, lengths);
  std::string more =
      fmt::format("--keys {} --values {}", io::shell_word(keys), io::shell_word(values));
  if (!path.ends_with(".npy")) more += fmt::format(" --heads {}", input.shape.heads);
  return input.shape.causal ? more + " --causal" : more;
}

}  // namespace

lab::RunCommand run_command() { return {options(), run, save_input}; }

}  // namespace attention
