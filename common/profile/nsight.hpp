// Nsight Compute's measurements of a program's kernels.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/process.hpp"
#include "sim/counters.hpp"

namespace warpbook::profile {

// Nsight Compute replays every launch many times, so it sees only this many.
inline constexpr int kNsightLaunches = 16;

struct Stall {
  std::string reason;  // "long_scoreboard"
  double share = 0;    // Of the time that warps spent waiting, from 0 to 1.
};

// All the measured launches of one kernel.
struct KernelMeasurement {
  std::string kernel;
  int launches = 0;
  double seconds = 0;  // Summed.
  double dram_bytes = 0;
  double occupancy = 0;       // Achieved, from 0 to 1, averaged over time.
  std::vector<Stall> stalls;  // The main ones, largest first.
};

struct NsightProfile {
  std::vector<KernelMeasurement> kernels;
  std::string unavailable_because;  // One line, if there are no kernels.
};

// `keep` names the .ncu-rep file to leave, with every section, for Nsight Compute's own viewer.
NsightProfile run_nsight(const std::vector<std::string>& program,
                         const std::optional<std::filesystem::path>& keep);

// What run_nsight makes of ncu's output.
NsightProfile read_nsight(const io::Completion& ncu);

struct NsightCount {
  sim::Counter counter;
  std::string_view metric;  // Nsight Compute's name for it.
};

inline constexpr auto kNsightCounts = std::to_array<NsightCount>({
    {sim::Counter::global_load_requests, "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"},
    {sim::Counter::global_load_sectors, "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
    {sim::Counter::global_store_requests, "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"},
    {sim::Counter::global_store_sectors, "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
    {sim::Counter::shared_load_wavefronts, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"},
    {sim::Counter::shared_store_wavefronts, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"},
});

// `launches` and kNsightCounts, summed over the program's first kNsightLaunches.
// Throws SystemError.
sim::Counters count_with_nsight(const std::vector<std::string>& program);

// What count_with_nsight makes of ncu's output.
sim::Counters read_nsight_counts(const io::Completion& ncu);

}  // namespace warpbook::profile
