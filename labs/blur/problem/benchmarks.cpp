// What `warpbook bench blur` times.
#include "blur/problem/parts.hpp"

namespace blur {

std::vector<lab::Benchmark> benchmarks() {
  const lab::Peer peer{.name = "NPP filter",
                       .source = "labs/blur/problem/peer.cu",
                       .flags = {"-lnppif", "-lnppc"},
                       .check = check_within_one};
  return {{
      .name = "grey",
      .make =
          [](lab::Random& random, std::size_t side) {
            return noise(random, {static_cast<int>(side), static_cast<int>(side), 1, 2});
          },
      .describe = [](std::size_t side) { return fmt::format("{0} x {0}, radius 2", side); },
      .size = 16384,
      .reference_size = 2048,
      .least_size = 16,
      .estimate_sizes = {8192},
      .work = [](const Input& input) { return 2.0 * input.samples.size(); },
      .peers = {peer},
      .ceilings = {lab::kCopyCeiling},
      .targets = {{lab::kCopyCeiling.name, 0.93},
                  {peer.name, 1},
                  {.against = "v4_optimized", .ratio = 2, .whole_call = true}},
  }};
}

}  // namespace blur
