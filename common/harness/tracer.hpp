// Measures device time from outside the stage, through the tracing module.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/trace.hpp"

namespace warpbook::harness {

// Returns why there can be no tracing, if so.
//
// An upload leaves its data in the L2 cache, where a small input would then stay. With
// `flush_cache`, every upload is followed by reads that evict it, which are not counted.
std::optional<std::string> start_tracing(const std::string& module_path, bool flush_cache);

// The times of the work that has finished since the last call.
DeviceTimes take_device_times();

// The beginning of what `call` does on the device. It is called twice, and waits for its work.
// The cache is not flushed meanwhile, since that makes streams take turns.
std::vector<Stretch> trace_timeline(const std::function<void()>& call);

}  // namespace warpbook::harness
