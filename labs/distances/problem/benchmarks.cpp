// What `warpbook bench distances` times.
#include "distances/problem/parts.hpp"

namespace distances {
namespace {

constexpr std::size_t kBenchmarkVectors = 120'000;

// A benchmark's size is its number of queries, so the rates of slow stages are on all the vectors.
lab::Benchmark first_vectors_against_all(std::string name, std::size_t queries) {
  return {.name = std::move(name),
          .make =
              [](lab::Random& random, std::size_t m) {
                Input input{.d = kDefaultDimensions};
                input.vectors = draw_bytes(random, kBenchmarkVectors, input.d);
                input.queries.assign(input.vectors.begin(), input.vectors.begin() + m * input.d);
                return input;
              },
          .describe =
              [](std::size_t m) {
                return fmt::format("m={}, n={}, d={}", m, kBenchmarkVectors, kDefaultDimensions);
              },
          .size = queries};
}

double bytes_written(const Input& input) {
  return 1.0 * sizeof(unsigned) * input.shape().m * input.shape().n;
}

double bytes_read_and_written(const Input& input) {
  return sizeof(int) * (input.queries.size() + input.vectors.size()) + bytes_written(input);
}

lab::Benchmark one_query() {
  lab::Benchmark benchmark = first_vectors_against_all("query", 1);
  benchmark.flush_cache = true;
  benchmark.work = bytes_read_and_written;
  benchmark.ceilings = {lab::kCopyCeiling};
  benchmark.targets = {{lab::kCopyCeiling.name, 0}};
  return benchmark;
}

lab::Benchmark all_pairs() {
  const lab::Ceiling gemm{.name = "cuBLAS int8 GEMM, dot products only",
                          .source = "labs/distances/problem/peer.cu",
                          .flags = {"-lcublas"},
                          .takes_problem = true};
  lab::Benchmark benchmark = first_vectors_against_all("pairs", kBenchmarkVectors);
  benchmark.stage_sizes = {512, 512, 512, 4096};
  benchmark.reference_size = 4;
  benchmark.least_size = 1;
  benchmark.estimate_sizes = {128};
  benchmark.work = bytes_written;
  benchmark.ceilings = {gemm, lab::kWriteCeiling};
  benchmark.targets = {{gemm.name, 1.2}, {lab::kWriteCeiling.name, 0}};
  return benchmark;
}

}  // namespace

std::vector<lab::Benchmark> benchmarks() { return {all_pairs(), one_query()}; }

}  // namespace distances
