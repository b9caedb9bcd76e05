// What `warpbook bench sort` times.
#include "sort/problem/parts.hpp"

namespace sort {
namespace {

constexpr std::size_t kLargestCache = 1 << 27;

lab::Benchmark random_keys(std::string name, std::size_t size, std::vector<std::size_t> stage_sizes,
                           double target) {
  const lab::Peer peer{"CUB radix sort", "labs/sort/problem/peer.cu"};
  return {
      .name = std::move(name),
      .make = [](lab::Random& random, std::size_t n) { return Input{draw_keys(random, n)}; },
      .describe = [](std::size_t n) { return fmt::format("{} random keys", n); },
      .size = size,
      .stage_sizes = std::move(stage_sizes),
      .flush_cache = size * sizeof(int) < kLargestCache,
      .unit = "key",
      .work = [](const Input& input) { return input.keys.size(); },
      .peers = {peer},
      .targets = {{peer.name, target}},
  };
}

}  // namespace

std::vector<lab::Benchmark> benchmarks() {
  // Only the quadratic stages get fewer keys.
  lab::Benchmark large = random_keys("large", 1 << 28, {1 << 13, 1 << 20}, 1.15);
  large.reference_size = 1 << 19;
  large.least_size = 1 << 8;
  large.estimate_sizes = {1 << 17, 1 << 22, 1 << 24};
  large.targets.push_back({.against = "v4_optimized", .ratio = 2, .whole_call = true});
  return {random_keys("small", 500'000, {1 << 13}, 1.4), large};
}

}  // namespace sort
