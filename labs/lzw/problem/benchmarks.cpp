// What `warpbook bench lzw` times.
#include "lzw/problem/parts.hpp"

namespace lzw {
namespace {

lab::Benchmark prose_in_strips(std::string name, std::size_t strip_bytes) {
  return {
      .name = std::move(name),
      .make = [=](lab::Random& random,
                  std::size_t size) { return Input{make_prose(random, size), strip_bytes}; },
      .describe =
          [=](std::size_t size) {
            return fmt::format("{} x {} bytes", size / strip_bytes, strip_bytes);
          },
      .work = [](const Input& input) { return input.bytes.size(); },
  };
}

// The dictionaries fit in L2, so the time is the length of one strip's chain, which every stage
// shortens. With many strips, stages 2 and 3 both wait for their dictionaries' DRAM traffic.
lab::Benchmark few_strips() {
  lab::Benchmark benchmark = prose_in_strips("few-strips", kDefaultStripBytes);
  benchmark.size = 1 << 22;
  benchmark.stage_sizes = {1 << 16};
  benchmark.targets = {{lab::kSerialReference, 0}};
  return benchmark;
}

lab::Benchmark many_strips() {
  // Its Python package has the library under this name only.
  const lab::Peer library{"nvTIFF", "labs/lzw/problem/peer.cu", {"-l:libnvtiff.so.0"}};
  const lab::Peer cpu{
      .name = "CPU, all cores", .source = "labs/lzw/problem/host_peer.cu", .on_host = true};
  lab::Benchmark benchmark = prose_in_strips("text", kDefaultStripBytes);
  benchmark.size = 1 << 28;
  benchmark.stage_sizes = {1 << 16, 1 << 26};
  benchmark.reference_size = 1 << 22;
  benchmark.least_size = kDefaultStripBytes;
  benchmark.estimate_sizes = {1 << 20, 1 << 24};
  benchmark.peers = {library, cpu};
  benchmark.targets = {{library.name, 4.5},
                       {cpu.name, 0},
                       {.against = "v4_optimized", .ratio = 2, .whole_call = true}};
  return benchmark;
}

// The problem as the learners met it, with one dictionary for the whole input.
lab::Benchmark one_strip() {
  constexpr std::size_t kSize = 1 << 15;
  lab::Benchmark benchmark = prose_in_strips("one-strip", kSize);
  benchmark.size = kSize;
  benchmark.targets = {{lab::kSerialReference, 0}};
  return benchmark;
}

}  // namespace

std::vector<lab::Benchmark> benchmarks() { return {few_strips(), many_strips(), one_strip()}; }

}  // namespace lzw
