#include "harness/tracer.hpp"

#include <dlfcn.h>

#include <thread>
#include <utility>

#include "cuda/check.cuh"
#include "harness/timeline.hpp"

namespace warpbook::harness {
namespace {

decltype(&warpbook_trace_collect) collect = nullptr;
decltype(&warpbook_trace_keep_operations) keep_operations = nullptr;
decltype(&warpbook_trace_take_operations) take_operations = nullptr;
DeviceTimes counted;
bool is_flushing = false;
char* eviction_buffer = nullptr;
std::size_t eviction_bytes = 0;

// Reading leaves the cache's lines clean. A fill would leave them dirty, and the timed kernel would
// pay to write them back. So every piece of the buffer is copied to the same small place.
void evict_cache() {
  constexpr std::size_t kPiece = std::size_t{1} << 20;
  for (std::size_t at = kPiece; at + kPiece <= eviction_bytes; at += kPiece)
    check(cudaMemcpy(eviction_buffer, eviction_buffer + at, kPiece, cudaMemcpyDeviceToDevice));
}

void flush_cache_after(cudaMemcpyKind kind) {
  if (!is_flushing || kind != cudaMemcpyHostToDevice) return;
  check(cudaDeviceSynchronize());
  collect(&counted);
  evict_cache();
  check(cudaDeviceSynchronize());
  DeviceTimes uncounted;
  collect(&uncounted);
}

}  // namespace

std::optional<std::string> start_tracing(const std::string& module_path, bool flush_cache) {
  void* const module = dlopen(module_path.c_str(), RTLD_NOW);
  if (module == nullptr) return dlerror();
  const auto start =
      reinterpret_cast<decltype(&warpbook_trace_start)>(dlsym(module, "warpbook_trace_start"));
  if (const char* const failure = start()) return failure;
  collect = reinterpret_cast<decltype(collect)>(dlsym(module, "warpbook_trace_collect"));
  keep_operations =
      reinterpret_cast<decltype(keep_operations)>(dlsym(module, "warpbook_trace_keep_operations"));
  take_operations =
      reinterpret_cast<decltype(take_operations)>(dlsym(module, "warpbook_trace_take_operations"));

  is_flushing = flush_cache;
  if (flush_cache) {
    int cache_bytes = 0;
    check(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, 0));
    eviction_bytes = 4 * static_cast<std::size_t>(cache_bytes);
    check(cudaMalloc(&eviction_buffer, eviction_bytes));
  }
  return std::nullopt;
}

DeviceTimes take_device_times() {
  collect(&counted);
  return std::exchange(counted, {});
}

// After each collection CUPTI sets up its buffers again, which holds up the next kernel. So the first
// call pays for that, and the second is kept.
std::vector<Stretch> trace_timeline(const std::function<void()>& call) {
  constexpr std::chrono::milliseconds kClockMargin{5};  // The device's clock is not the host's.
  const bool was_flushing = std::exchange(is_flushing, false);
  call();
  std::this_thread::sleep_for(kClockMargin);
  keep_operations();
  std::this_thread::sleep_for(kClockMargin);
  call();
  is_flushing = was_flushing;
  if (take_device_times().lost > 0) return {};
  std::vector<Stretch> operations(kMostTracedOperations);
  operations.resize(take_operations(operations.data()));
  return timeline_of(std::move(operations));
}

}  // namespace warpbook::harness

// Stages are linked with --wrap for these two, which fixes the names.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
// Written out, because a toolkit may overload these names, as 13.2 does cudaMemcpyAsync.
cudaError_t __real_cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
cudaError_t __real_cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream);

cudaError_t __wrap_cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  const cudaError_t status = __real_cudaMemcpy(to, from, bytes, kind);
  warpbook::harness::flush_cache_after(kind);
  return status;
}

cudaError_t __wrap_cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  const cudaError_t status = __real_cudaMemcpyAsync(to, from, bytes, kind, stream);
  warpbook::harness::flush_cache_after(kind);
  return status;
}
}
// NOLINTEND(bugprone-reserved-identifier)
