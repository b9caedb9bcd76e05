// What the simulator counts. docs/counters.md defines each count.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace warpbook::sim {

// A "request" is one instruction issued by one warp. Counts are per warp instruction unless their
// comment says lanes or bytes.
enum class Counter : std::uint8_t {
  launches,
  allocations,  // Device and pinned allocations.
  memcpy_calls,
  memcpy_bytes,  // Between host and device; copies within the device are device_copy_bytes.
  device_copy_bytes,
  pageable_bytes,
  enqueue_calls,
  overlapped_launches,  // This and the next two go by the program's order, and not by time.
  two_way_bytes,
  drains,
  peak_device_bytes,  // This and the next are counted as an allocation raises the peak.
  peak_pinned_bytes,
  global_load_requests,
  global_load_sectors,
  global_load_bytes,  // Summed over active lanes, as are the other byte counts of kernels.
  global_store_requests,
  global_store_sectors,
  global_store_bytes,
  global_atomics,  // Lanes.
  global_atomic_sectors,
  readonly_loads,  // The global load requests that take the read-only path.
  constant_loads,  // From __constant__ variables, not from kernel parameters.
  local_accesses,
  shared_load_requests,
  shared_load_wavefronts,
  shared_load_conflicts,
  shared_load_bytes,
  shared_store_requests,
  shared_store_wavefronts,
  shared_store_conflicts,
  shared_store_bytes,
  shared_atomics,           // Lanes.
  shared_atomic_conflicts,  // Between different words of a bank, as for a store.
  shuffles,
  votes,  // vote, match and redux.
  mma_instructions,
  divisions,  // div, rem and rcp.
  double_instructions,
  chained_waits,
  early_waits,
  relays,
  polled_bytes,
  barriers,  // Block barriers, one for each warp that arrives.
  divergent_branches,
  warp_instructions,
  active_lanes,  // Summed over warp instructions.
};

// clang-format off
inline constexpr auto kCounterNames = std::to_array<std::string_view>({
    "launches", "allocations", "memcpy_calls", "memcpy_bytes", "device_copy_bytes",
    "pageable_bytes", "enqueue_calls", "overlapped_launches", "two_way_bytes", "drains",
    "peak_device_bytes", "peak_pinned_bytes",
    "global_load_requests", "global_load_sectors", "global_load_bytes",
    "global_store_requests", "global_store_sectors", "global_store_bytes",
    "global_atomics", "global_atomic_sectors",
    "readonly_loads", "constant_loads", "local_accesses",
    "shared_load_requests", "shared_load_wavefronts",
    "shared_load_conflicts", "shared_load_bytes",
    "shared_store_requests", "shared_store_wavefronts",
    "shared_store_conflicts", "shared_store_bytes",
    "shared_atomics", "shared_atomic_conflicts",
    "shuffles", "votes", "mma_instructions", "divisions", "double_instructions",
    "chained_waits", "early_waits", "relays", "polled_bytes",
    "barriers", "divergent_branches", "warp_instructions", "active_lanes",
});
// clang-format on

inline constexpr std::size_t kCounterCount = kCounterNames.size();
static_assert(kCounterCount == static_cast<std::size_t>(Counter::active_lanes) + 1);

inline constexpr auto kAllCounters = [] {
  std::array<Counter, kCounterCount> all{};
  for (std::size_t i = 0; i < kCounterCount; ++i) all[i] = static_cast<Counter>(i);
  return all;
}();

constexpr std::string_view name_of(Counter counter) {
  return kCounterNames[static_cast<std::size_t>(counter)];
}

struct Counters {
  std::array<std::uint64_t, kCounterCount> values{};

  std::uint64_t& operator[](Counter counter) { return values[static_cast<std::size_t>(counter)]; }
  std::uint64_t operator[](Counter counter) const {
    return values[static_cast<std::size_t>(counter)];
  }
  Counters& operator+=(const Counters& other) {
    for (std::size_t i = 0; i < kCounterCount; ++i) values[i] += other.values[i];
    return *this;
  }
  bool operator==(const Counters&) const = default;
};

}  // namespace warpbook::sim
