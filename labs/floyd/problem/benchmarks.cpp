// What `warpbook bench floyd` times.
#include "floyd/problem/parts.hpp"

namespace floyd {
namespace {

lab::Benchmark on_graphs(std::string name, int out_degree, std::size_t size, double target) {
  const lab::Ceiling ceiling{"add-min ceiling", "labs/floyd/problem/ceiling.cu"};
  return {
      .name = std::move(name),
      .make =
          [=](lab::Random& random, std::size_t n) {
            return input_of(draw(random, {static_cast<int>(n), out_degree}));
          },
      .describe =
          [=](std::size_t n) {
            return fmt::format("n={}, out-degree {}", n, std::min<std::size_t>(out_degree, n - 1));
          },
      .size = size,
      .reference_size = 384,
      .unit = "op",
      .work = relaxations,
      .ceilings = {ceiling},
      .targets = {{ceiling.name, target}},
  };
}

}  // namespace

std::vector<lab::Benchmark> benchmarks() {
  lab::Benchmark sparse = on_graphs("sparse", 16, 8192, 0.8);
  sparse.stage_sizes = {2048, 2048, 2048, 2048};
  sparse.least_size = 8;
  sparse.estimate_sizes = {2048};
  // Checking a complete graph takes as many steps as solving it, and on the host.
  lab::Benchmark dense = on_graphs("dense", kMaxVertices, 2048, 0.45);
  dense.stage_sizes = {1024, 1024, 1024};
  return {sparse, dense};
}

}  // namespace floyd
