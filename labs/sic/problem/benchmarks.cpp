// What `warpbook bench sic` times.
#include "sic/problem/parts.hpp"

namespace sic {
namespace {

// A chain takes the same steps whatever its value, and noise is slow to draw, so there is none.
Input faded_symbols(lab::Random& random, std::size_t symbols) {
  return transmit(random, {default_powers(kDefaultUsers)}, static_cast<int>(symbols)).input;
}

// A chain reads two floats and writes one bit.
double bytes_needed(const Input& input) {
  return input.problem().chains() * (2 * sizeof(float) + 1.0 / 8);
}

}  // namespace

std::vector<lab::Benchmark> benchmarks() {
  return {{
      .name = "symbols",
      .make = faded_symbols,
      .describe =
          [](std::size_t symbols) {
            return fmt::format("{} symbols, {} users", symbols, kDefaultUsers);
          },
      .size = 1 << 23,
      .stage_sizes = {1 << 4, 1 << 20, 1 << 20, 1 << 20},
      .reference_size = 1 << 16,
      .least_size = 1 << 4,
      .estimate_sizes = {1 << 8, 1 << 18},
      .work = bytes_needed,
      .ceilings = {lab::kCopyCeiling},
      .targets = {{lab::kCopyCeiling.name, 0.98},
                  {.against = "v4_optimized", .ratio = 2, .whole_call = true}},
  }};
}

}  // namespace sic
