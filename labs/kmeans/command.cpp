// `warpbook run kmeans`: from options and files to a problem, and from an answer to a result.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "draw/figures.hpp"
#include "io/errors.hpp"
#include "io/table.hpp"
#include "kmeans/parts.hpp"
#include "kmeans/replay.hpp"

namespace kmeans {
namespace {

namespace io = warpbook::io;
using warpbook::InputError;

constexpr int kDefaultClusters = 3;
constexpr int kDefaultMaxIterations = 300;

double squared_distance(const float* a, const float* b, int d) {
  return std::pow(distance_between(a, b, d), 2);
}

// k-means++: each centre is a point, drawn with a chance that grows with its squared distance
// from the centres so far.
std::vector<float> seed_centres(const Setup& setup, int k, lab::Random random) {
  const std::size_t n = setup.points.size() / setup.d;
  std::vector<float> centres;
  std::vector<float> weights(n, std::numeric_limits<float>::infinity());
  std::size_t chosen = random.integer(0, static_cast<std::int64_t>(n) - 1);
  for (int c = 0; c < k; ++c) {
    const float* centre = &setup.points[chosen * setup.d];
    centres.insert(centres.end(), centre, centre + setup.d);
    for (std::size_t i = 0; i < n; ++i)
      weights[i] = std::min<double>(weights[i],
                                    squared_distance(&setup.points[i * setup.d], centre, setup.d));
    double left = random.real(0, std::accumulate(weights.begin(), weights.end(), 0.0));
    for (chosen = 0; chosen + 1 < n && left >= weights[chosen]; ++chosen) left -= weights[chosen];
  }
  return centres;
}

io::Table<float> read_rows(const std::string& path, const lab::Request& request,
                           io::Arguments arguments) {
  io::Table<float> table = io::read_table<float>(
      path, {.arguments = std::move(arguments), .largest = kMaxCoordinate, .note = request.note});
  if (table.rows == 0) throw InputError(fmt::format("{} has no rows of numbers", path));
  return table;
}

Setup read_points(const std::string& path, const lab::Request& request) {
  io::Table<float> table = read_rows(path, request, request.arguments);
  if (table.columns > kMaxDimensions)
    throw InputError(fmt::format("{} has {} columns, and k-means takes at most {}; see --columns",
                                 path, table.columns, kMaxDimensions));
  if (table.rows > kMaxPoints)
    throw InputError(fmt::format("{} has more than {} points", path, kMaxPoints));
  return {.d = static_cast<int>(table.columns), .points = std::move(table.values)};
}

// The file has just the coordinates, or it is rows cut from the input, with the input's columns.
std::vector<float> read_centres(const std::string& path, const lab::Request& request, int d) {
  const auto width = static_cast<std::size_t>(d);
  io::Arguments arguments = request.arguments;
  arguments.given.erase("--header");
  arguments.given.erase("--skip");
  io::Arguments every_column = arguments;
  every_column.given.erase("--columns");
  io::Table<float> table = read_rows(path, request, every_column);
  if (table.columns > width && arguments.has("--columns"))
    table = read_rows(path, request, arguments);
  if (table.columns != width)
    throw InputError(fmt::format("the centres in {} have {} coordinates, but the points have {}",
                                 path, table.columns, d));
  if (table.rows > kMaxClusters)
    throw InputError(fmt::format("{} has {} centres, and k-means takes at most {}", path,
                                 table.rows, kMaxClusters));
  return std::move(table.values);
}

lab::Demand demand(int stage, double n, double d, double k, int max_iterations) {
  constexpr int kTypicalIterations = 20;
  constexpr std::array kPerTerm{0.3, 0.3, 0.25, 0.25, 0.1};
  // Stages 0 and 1 keep a distance and a place for each point and centre, and 2 and 3 transpose.
  const double points = n * d * sizeof(float);
  const double data = points + n * sizeof(int);
  const double extra = stage < 2 ? n * k * (sizeof(double) + sizeof(int)) : stage < 4 ? points : 0;
  return {data, data + extra,
          n * (d + 2) * (k + 2) * kPerTerm[stage] * std::min(max_iterations, kTypicalIterations),
          "use fewer points or --clusters"};
}

}  // namespace

std::vector<io::Option> options() {
  std::vector<io::Option> all{
      {"--input", "FILE", "A table with a point in each row (default: the line of 10,000 points)"},
      {"--output", "FILE", "Write each point's label, one a line"},
      {"--draw", "FILE.svg", "Draw the clusters"},
      {"--clusters", "K", fmt::format("How many clusters (default {})", kDefaultClusters)},
      {"--init", "FILE", "A table of starting centres (default: k-means++ from --seed)"},
      {"--tolerance", "T", "Stop once no coordinate of a centre moves this far (default 0)"},
      {"--max-iterations", "N",
       fmt::format("Stop here at most (default {})", kDefaultMaxIterations)},
  };
  std::ranges::copy(io::table_options(), std::back_inserter(all));
  return all;
}

Arrays pose(const lab::Request& request) {
  const io::Arguments& arguments = request.arguments;
  const auto clusters = arguments.integer("--clusters", 1, kMaxClusters);
  const auto tolerance = arguments.real("--tolerance", 0, std::numeric_limits<float>::max());
  const auto max_iterations = arguments.integer("--max-iterations", 1, 1'000'000);

  const auto input = arguments.text("--input");
  Setup setup = input ? read_points(*input, request) : the_line();
  setup.exact = false;
  setup.tolerance = static_cast<float>(tolerance.value_or(setup.tolerance));
  setup.max_iterations = static_cast<int>(max_iterations.value_or(kDefaultMaxIterations));

  const auto init = arguments.text("--init");
  if (init) setup.centres = read_centres(*init, request, setup.d);
  const auto given = static_cast<std::int64_t>(setup.centres.size()) / setup.d;
  const std::int64_t k = clusters.value_or(given > 0 ? given : kDefaultClusters);
  const auto n = static_cast<std::int64_t>(setup.points.size()) / setup.d;
  if (init && k != given)
    throw InputError(fmt::format("--clusters is {}, but {} has {} centres", k, *init, given));
  if (k > n)
    throw InputError(fmt::format("cannot make {} clusters of {} points; lower --clusters", k, n));
  request.admit(demand(request.stage, n, setup.d, k, setup.max_iterations));
  if (k != given)
    setup.centres = seed_centres(setup, static_cast<int>(k), lab::Random(request.seed));
  return pack(std::move(setup));
}

lab::Result summarize(const lab::Request& /*request*/, const Arrays& problem_arrays,
                      const Arrays& answer_arrays) {
  const Problem problem = unpack(problem_arrays);
  const Answer answer = unpack_answer(problem, answer_arrays);
  const int d = problem.d;
  double inertia = 0;
  std::vector<std::int64_t> sizes(problem.k);
  for (std::size_t i = 0; i < answer.labels.size(); ++i) {
    ++sizes[answer.labels[i]];
    inertia += squared_distance(problem.points + i * d, &answer.centres[answer.labels[i] * d], d);
  }
  lab::Field::Matrix centroids;
  for (auto row = answer.centres.begin(); row != answer.centres.end(); row += d)
    centroids.emplace_back(row, row + d);
  return {{"iterations", std::int64_t{answer.iterations}},
          {"inertia", inertia},
          {"sizes", sizes},
          {"centroids", centroids}};
}

void save(const std::string& path, const Arrays& /*problem*/, const Arrays& answer) {
  io::write_table(path, answer.get<int>("labels"), 1);
}

std::string draw_clusters(const lab::Request& request, const Arrays& problem_arrays,
                          const Arrays& answer_arrays) {
  const Problem problem = unpack(problem_arrays);
  const Answer answer = unpack_answer(problem, answer_arrays);
  return warpbook::draw::scatter_plot(
      "Clusters of " + request.arguments.text("--input").value_or("the line"),
      {static_cast<std::size_t>(problem.d), problem_arrays.get<float>("points"), answer.labels,
       answer.centres});
}

}  // namespace kmeans
