// Counts what kernels do, by launch and by source line.
#pragma once

#include "sim/count/busy_warps.hpp"
#include "sim/count/handovers.hpp"
#include "sim/count/transactions.hpp"

namespace warpbook::sim::gpu {

class Profiler final : public Observer {
 public:
  void block_began(const Block& block) override;
  void executed(const Warp& warp, std::span<const Op> ops, Lanes lanes) override;
  void accessed(const Access& access) override;
  void noticed(const Incident& incident) override;
  void launch_ended(const Grid& grid, LaunchResult& result) override;

  std::vector<LineProfile> line_profiles(const SourceMap& source) const;

 private:
  struct Tally {
    std::uint64_t executions = 0;
    std::uint64_t active_lanes = 0;
  };
  // A line's accesses in one space and direction. The sums are those of the running launch.
  struct Traffic {
    std::uint64_t requests = 0;
    std::uint64_t transactions = 0;
    std::uint64_t conflicts = 0;
    std::uint64_t amount = 0;  // Bytes, or for atomics lanes.
    unsigned sample_rank = 0;
    WarpAccess sample;
  };
  struct Line {
    Counters counters;
    std::array<std::array<Traffic, 3>, 2> traffic;  // Global then shared, by direction.
  };

  Line& line(LineId id);
  Line& add_line(LineId id);
  void add(Line& line, Counter counter, std::uint64_t amount);
  static void take_sample(const Access& access, unsigned rank, Traffic& traffic);
  void count_handovers(const Access& access, Line& line);
  void note_routine(const Routine& routine);
  void count_traffic(Line& line);
  void count_instructions(const Routine& routine);

  std::vector<std::unique_ptr<Line>> lines_;
  std::vector<const Routine*> routines_;  // Those that the running launch has entered.
  std::vector<Tally> tallies_;            // By op: the stretches that began, and that ended, there.
  Counters launch_;
  Costs costs_;
  Handovers handovers_;
  BusyWarps busy_warps_;
};

}  // namespace warpbook::sim::gpu
