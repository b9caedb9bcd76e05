// The `main` of every stage program. It reads problems, calls the stage and writes its answers.
// It judges nothing: the reference, the checker and the verdict stay in the driver's process.
//
//   program solve PROBLEM ANSWER [PROBLEM ANSWER ...]
//   program time PROBLEM ANSWER TIMES TRACING_MODULE [--flush-cache] [--timeline]
#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "harness/harness.hpp"
#include "harness/sampling.hpp"
#include "harness/tracer.hpp"

namespace warpbook::harness {
namespace {

// Returns the seconds from the call to the end of all that it started.
double call_stage(Entry& stage) {
  stage.clear_answer();
  return seconds_of([&] {
    stage.call();
    cudaError_t status = cudaDeviceSynchronize();
    if (status == cudaSuccess) status = cudaGetLastError();
    if (status != cudaSuccess)
      throw std::runtime_error(std::string("the stage returned with a CUDA error pending: ") +
                               cudaGetErrorString(status));
  });
}

// Tracing slows launches down, so the whole call is timed first, without it.
Times time_stage(Entry& stage, const std::string& module_path, std::span<const std::string> flags) {
  const auto has = [&](const char* flag) { return std::ranges::count(flags, flag) > 0; };
  call_stage(stage);  // Start-up: the context is made and the kernels are loaded.
  Times times{.whole_call = take_samples([&] { return call_stage(stage); })};
  if (const auto failure = start_tracing(module_path, has("--flush-cache")))
    return {.whole_call = times.whole_call, .untraced_because = *failure};

  constexpr double kNanosecond = 1e-9;
  std::uint64_t lost = 0;
  times.device = take_samples([&] {
    call_stage(stage);
    const DeviceTimes device = take_device_times();
    lost += device.lost;
    times.kernels.push_back(device.kernels * kNanosecond);
    times.transfers.push_back(device.transfers * kNanosecond);
    return (device.kernels + device.device_copies) * kNanosecond;
  });
  if (lost > 0) times.untraced_because = "CUPTI dropped records, or gave some without timestamps";
  if (has("--timeline")) times.timeline = trace_timeline([&] { call_stage(stage); });
  return times;
}

void run(const std::vector<std::string>& words) {
  Entry& stage = entry();
  if (words.size() >= 5 && words[0] == "time") {
    stage.load(words[1]);
    wire::save(wire::arrays_of(time_stage(stage, words[4], std::span(words).subspan(5))), words[3]);
    wire::save(stage.answer(), words[2]);
  } else if (words.size() % 2 == 1 && words[0] == "solve") {
    for (std::size_t i = 1; i < words.size(); i += 2) {
      stage.load(words[i]);
      call_stage(stage);
      wire::save(stage.answer(), words[i + 1]);
    }
  } else {
    throw std::runtime_error("this program is run by warpbook");
  }
  stage.unload();
}

}  // namespace
}  // namespace warpbook::harness

int main(int argc, char** argv) {
  try {
    warpbook::harness::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
  }
}
