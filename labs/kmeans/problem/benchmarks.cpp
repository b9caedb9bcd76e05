// What `warpbook bench kmeans` times.
#include <numeric>

#include "kmeans/problem/parts.hpp"

namespace kmeans {
namespace {

// Among millions of fresh points some are always within rounding of a tie, and then no answer can
// be checked exactly. So a benchmark shuffles many copies of a sample that has no close decision.
Input copies_of_a_sample(lab::Random& random, Shape sample_shape, std::size_t n) {
  const Input sample = draw_clear(random, sample_shape);
  std::vector<int> order(n);
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  Input input = sample;
  input.points.clear();
  input.points.reserve(n * sample.d);
  for (const int index : order) {
    const auto point = sample.points.begin() + index % sample_shape.n * sample.d;
    input.points.insert(input.points.end(), point, point + sample.d);
  }
  return input;
}

// The points are read in every iteration, and the labels are written once.
double bytes_needed(const Input& input, const Output& output) {
  const Problem shape = input.problem();
  return shape.n * (sizeof(float) * shape.d * output.iterations + sizeof(int));
}

// A multiply and an add for each coordinate of each point against each centre.
double operations_needed(const Input& input, const Output& output) {
  const Problem shape = input.problem();
  return 2.0 * shape.n * shape.d * shape.k * output.iterations;
}

lab::Benchmark steps_of(std::string name, Shape sample) {
  return {
      .name = std::move(name),
      .make = [=](lab::Random& random,
                  std::size_t n) { return copies_of_a_sample(random, sample, n); },
      .describe =
          [=](std::size_t n) { return fmt::format("n={}, d={}, k={}", n, sample.d, sample.k); },
      .steps = [](const Input&, const Output& output) { return output.iterations; },
  };
}

lab::Benchmark narrow() {
  lab::Benchmark benchmark = steps_of("narrow", {.n = 4096, .d = 2, .k = 3, .iterations = 20});
  benchmark.size = 1 << 25;
  benchmark.stage_sizes = {1 << 16, 1 << 16, 1 << 20};
  benchmark.reference_size = 1 << 18;
  benchmark.least_size = 1 << 8;
  benchmark.estimate_sizes = {1 << 18, 1 << 18, 1 << 23};
  benchmark.work = bytes_needed;
  benchmark.ceilings = {lab::kCopyCeiling};
  benchmark.targets = {{lab::kCopyCeiling.name, 0.93}};
  return benchmark;
}

lab::Benchmark wide() {
  const lab::Peer peer{"cuBLAS GEMM, argmin, scatter", "labs/kmeans/problem/peer.cu", {"-lcublas"}};
  const Shape sample{.n = 4096, .d = 64, .k = 256, .iterations = 5};
  lab::Benchmark benchmark = steps_of("wide", sample);
  benchmark.size = 1 << 20;
  benchmark.stage_sizes = {1 << 13, 1 << 13};
  benchmark.reference_size = 1 << 12;
  benchmark.least_size = 1 << 10;
  benchmark.unit = "op";
  benchmark.work = operations_needed;
  benchmark.peers = {peer};
  const double operations_a_step = 2.0 * benchmark.size * sample.d * sample.k;
  benchmark.targets = {{.against = "fixed 0.41 ms a step", .rate = operations_a_step / 0.41e-3},
                       {peer.name, 0}};
  return benchmark;
}

lab::Benchmark line() {
  return {
      .name = "line",
      .make = [](lab::Random&, std::size_t) { return the_line(); },
      .describe = [](std::size_t n) { return fmt::format("the line of {} points", n); },
      .size = the_line().points.size() / 2,
      .clock = lab::Clock::whole_call,
      .work = bytes_needed,
      .targets = {{lab::kSerialReference, 1}},
  };
}

}  // namespace

std::vector<lab::Benchmark> benchmarks() { return {narrow(), wide(), line()}; }

}  // namespace kmeans
