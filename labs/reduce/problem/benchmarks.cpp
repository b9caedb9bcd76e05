// What `warpbook bench reduce` times.
#include "reduce/problem/parts.hpp"

namespace reduce {

std::vector<lab::Benchmark> benchmarks() {
  const lab::Peer peer{"CUB", "labs/reduce/problem/peer.cu"};
  return {{
      .name = "values",
      .make = random_values,
      .describe = [](std::size_t n) { return fmt::format("{} values", n); },
      .size = 1 << 28,
      .stage_sizes = {1 << 26, 1 << 26, 1 << 26, 1 << 26},
      .least_size = 1 << 10,
      .estimate_sizes = {1 << 25},
      .work = [](const Input& input) { return input.values.size() * sizeof(int); },
      .peers = {peer},
      .ceilings = {lab::kCopyCeiling},
      .targets = {{peer.name, 1},
                  {lab::kCopyCeiling.name, 0},
                  {.against = "v4_optimized", .ratio = 2, .whole_call = true},
                  {.against = lab::kSerialReference, .ratio = 1, .whole_call = true}},
  }};
}

}  // namespace reduce
