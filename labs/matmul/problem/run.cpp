// `warpbook run matmul`: from options and files to a problem, and from an answer to a result.
#include "io/process.hpp"
#include "io/rounding_watch.hpp"
#include "io/table.hpp"
#include "matmul/problem/parts.hpp"

namespace matmul {
namespace {

constexpr int kDefaultSide = 100;
constexpr double kLargestValue = 1e16;  // kMaxSide products of two such still fit in a float.
constexpr int kLongestSideShown = 8;

io::Table<float> read_matrix(const std::string& path, io::TableRequest request) {
  static_assert(io::kMaxTableValues <= kMaxElements);
  request.largest = kLargestValue;
  request.check_size = io::at_most(kMaxSide, kMaxSide);
  io::RoundingWatch rounding;
  request.see_value = [&](double value) { rounding.see(value, static_cast<float>(value)); };
  io::Table<float> table = io::read_table<float>(path, request);
  rounding.tell(path, "32-bit floats", request.note);
  if (table.values.empty()) throw InputError(fmt::format("{} has no numbers", path));
  return table;
}

// --rows and --columns choose a part of A. The other options of a table describe both files.
Input read_matrices(const std::string& path_a, const std::string& path_b,
                    const lab::Request& request) {
  io::Arguments for_b = request.arguments;
  for_b.given.erase("--rows");
  for_b.given.erase("--columns");
  io::Table<float> a = read_matrix(path_a, {.arguments = request.arguments, .note = request.note});
  io::Table<float> b = read_matrix(
      path_b, {.arguments = for_b, .note = request.note, .may_have_index_or_total = false});
  if (a.columns != b.rows)
    throw InputError(fmt::format(
        "the sizes do not agree: A in {} is {} x {} and B in {} is {} x {}, but B needs a row for "
        "each column of A{}",
        path_a, a.rows, a.columns, path_b, b.rows, b.columns,
        b.columns == a.rows ? "; are the two files the wrong way round?" : ""));
  return {.shape = {.m = static_cast<int>(a.rows),
                    .n = static_cast<int>(b.columns),
                    .k = static_cast<int>(a.columns)},
          .a = std::move(a.values),
          .b = std::move(b.values)};
}

void require_room(const lab::Request& request, Shape shape) {
  constexpr std::array kPerTerm{0.16, 0.16, 0.12, 0.05, 0.04};
  double bytes = 0;
  const auto add = [&](char name, int rows, int columns) {
    if (1.0 * rows * columns > kMaxElements)
      throw InputError(fmt::format("{} would be {} x {}, and a matrix may have at most {} elements",
                                   name, rows, columns, kMaxElements));
    bytes += 1.0 * sizeof(float) * rows * columns;
  };
  add('A', shape.m, shape.k);
  add('B', shape.k, shape.n);
  add('C', shape.m, shape.n);
  request.require_room(
      {bytes, bytes, kPerTerm[request.stage] * shape.terms(), "use smaller matrices"});
}

std::vector<io::Option> options() {
  const auto side = [](const char* name, const char* what) {
    return io::Option{name, "N", fmt::format("With no input, {} (default {})", what, kDefaultSide)}
        .without("--input")
        .integer(1, kMaxSide);
  };
  return io::with_table_options({
      {"--input", "FILE", "The matrix A, as a table or .npy (default: random)"},
      {"--times", "FILE", "The matrix B, with a row for each column of A"},
      {"--output", "FILE", "Write the product, as CSV or .npy"},
      side("--m", "the rows of A"),
      side("--n", "the columns of B"),
      side("--k", "the columns of A and rows of B"),
  });
}

Input make_input(const lab::Request& request) {
  const auto path_a = request.arguments.text("--input");
  const auto path_b = request.arguments.text("--times");
  if (path_a.has_value() != path_b.has_value())
    throw InputError("a product takes two matrices: give A with --input and B with --times");
  if (path_a && path_b) {
    Input input = read_matrices(*path_a, *path_b, request);
    require_room(request, input.shape);
    return input;
  }
  const auto side = [&](const char* name) {
    return static_cast<int>(request.arguments.integer(name).value_or(kDefaultSide));
  };
  const Shape shape{.m = side("--m"), .n = side("--n"), .k = side("--k")};
  require_room(request, shape);
  lab::Random random(request.seed);
  return random_matrices(random, shape);
}

lab::Result summarize(Shape shape, const Output& output) {
  double squares = 0;
  for (const double element : output.c) squares += element * element;
  lab::Result result{{"m", std::int64_t{shape.m}},
                     {"n", std::int64_t{shape.n}},
                     {"k", std::int64_t{shape.k}},
                     {"norm", std::sqrt(squares)}};
  if (std::max(shape.m, shape.n) > kLongestSideShown) return result;
  lab::Field::Matrix product(shape.m);
  for (std::size_t i = 0; i < output.c.size(); ++i)
    product[i / shape.n].push_back(io::as_printed(output.c[i]));
  result.push_back({"product", std::move(product)});
  return result;
}

lab::Result run(const lab::Request& request) {
  const Input input = make_input(request);
  const Output output = request.solve(input);
  if (const auto path = request.arguments.text("--output"))
    io::write_table<float>(*path, output.c, input.shape.n);
  return summarize(input.shape, output);
}

std::string save_input(const Input& input, const std::string& path) {
  if (input.shape.terms() == 0)
    throw InputError("this case has an empty matrix, and a table cannot give the shape of one");
  const std::string path_b = lab::path_beside(path, "b");
  io::write_table<float>(path, input.a, input.shape.k);
  io::write_table<float>(path_b, input.b, input.shape.n);
  return "--times " + io::shell_word(path_b);
}

}  // namespace

lab::RunCommand run_command() { return {options(), run, save_input}; }

}  // namespace matmul
