// What `warpbook bench overlap` times.
#include "overlap/problem/parts.hpp"

namespace overlap {
namespace {

constexpr int kRoom = 1 << 21;  // 8 MiB.

lab::Benchmark with_work(std::string name, int rounds, int steps) {
  return {
      .name = std::move(name),
      .make =
          [=](lab::Random& random, std::size_t n) {
            return with_random_values({{}, rounds, steps, kRoom}, random, n);
          },
      .describe =
          [=](std::size_t n) { return fmt::format("{} values, {} x {} steps", n, rounds, steps); },
      .clock = lab::Clock::whole_call,
      .work = [](const Input& input) { return 2 * input.values.size() * sizeof(unsigned); },
  };
}

// On an H100 the rounds take about as long as the copy one way. With more rounds, stage 2's calls cost
// all that it gains. With fewer, stage 3 keeps up with the link, and leaves stage 4 nothing to gain.
lab::Benchmark chain() {
  lab::Benchmark benchmark = with_work("chain", 21, 9);
  benchmark.size = 1 << 28;
  benchmark.stage_sizes = {1 << 26, 1 << 26, 1 << 26, 1 << 26};
  benchmark.reference_size = 1 << 18;
  benchmark.estimate_sizes = {1 << 24};
  benchmark.ceilings = {lab::kLinkCeiling};
  benchmark.targets = {{lab::kLinkCeiling.name, 0.85}};
  return benchmark;
}

// So little arithmetic that the serial loop is a match for the copies.
lab::Benchmark light() {
  lab::Benchmark benchmark = with_work("light", 1, 1);
  benchmark.size = 1 << 22;
  return benchmark;
}

}  // namespace

std::vector<lab::Benchmark> benchmarks() { return {chain(), light()}; }

}  // namespace overlap
