// `warpbook run overlap`: from options and files to a problem, and from an answer to a result.
#include <numeric>

#include "io/table.hpp"
#include "overlap/problem/parts.hpp"

namespace overlap {
namespace {

constexpr int kDefaultCount = 10'000;
constexpr int kDefaultRoom = 4096;
constexpr int kDefaultRounds = 16;
constexpr int kMaxRounds = 1000;
constexpr int kMaxSteps = 1000;

std::vector<io::Option> options() {
  return io::with_table_options({
      {"--input", "FILE", "A list or table of unsigned 32-bit integers"},
      {"--output", "FILE", "Write the results, in the input's shape"},
      io::Option{"--count", "N",
                 fmt::format("With no input, scramble 1 to N (default {})", kDefaultCount)}
          .without("--input")
          .integer(0, kMaxValues),
      io::Option{"--rounds", "N", fmt::format("Rounds for each value (default {})", kDefaultRounds)}
          .integer(1, kMaxRounds),
      io::Option{"--steps", "N", "Steps in each round (default 1)"}.integer(1, kMaxSteps),
      io::Option{"--room", "N",
                 fmt::format("Values that fit on the device at once (default {})", kDefaultRoom)}
          .integer(kLeastRoom, kMaxRoom),
  });
}

lab::Demand demand(const Input& input, double count) {
  const double per_value_and_round = 0.7 + 0.2 * input.steps;
  return {2 * count * sizeof(unsigned), 1.0 * input.room * sizeof(unsigned),
          count * input.rounds * per_value_and_round};
}

// Returns the number of columns.
std::size_t add_values(Input& input, const lab::Request& request) {
  const auto path = request.arguments.text("--input");
  if (!path) {
    const std::size_t count = request.arguments.integer("--count").value_or(kDefaultCount);
    request.require_room(demand(input, count));
    input.values.resize(count);
    std::iota(input.values.begin(), input.values.end(), 1U);
    return 1;
  }
  static_assert(io::kMaxTableValues <= kMaxValues);
  io::Table<unsigned> table =
      io::read_table<unsigned>(*path, {.arguments = request.arguments, .note = request.note});
  if (table.values.empty()) request.note(fmt::format("{} has no numbers", *path));
  request.require_room(demand(input, table.values.size()));
  input.values = std::move(table.values);
  return std::max<std::size_t>(table.columns, 1);
}

lab::Result run(const lab::Request& request) {
  Input input{
      .rounds = static_cast<int>(request.arguments.integer("--rounds").value_or(kDefaultRounds)),
      .steps = static_cast<int>(request.arguments.integer("--steps").value_or(1)),
      .room = static_cast<int>(request.arguments.integer("--room").value_or(kDefaultRoom))};
  const std::size_t columns = add_values(input, request);
  const Output output = request.solve(input);
  if (const auto path = request.arguments.text("--output"))
    io::write_table<unsigned>(*path, output.results, columns);
  lab::Result result{{"count", std::uint64_t{output.results.size()}}};
  if (!output.results.empty()) result.push_back({"first_result", std::uint64_t{output.results[0]}});
  return result;
}

std::string save_input(const Input& input, const std::string& path) {
  io::write_table<unsigned>(path, input.values, 1);
  return fmt::format("--rounds {} --steps {} --room {}", input.rounds, input.steps, input.room);
}

}  // namespace

lab::RunCommand run_command() { return {options(), run, save_input}; }

}  // namespace overlap
