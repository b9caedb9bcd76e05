// How many warps' worth of work a launch spreads its instructions over. docs/verdicts.md defines it.
#pragma once

#include <array>
#include <vector>

#include "sim/device/exec/observer.hpp"

namespace warpbook::sim::gpu {

class BusyWarps {
 public:
  void block_began(const Block& block);
  void executed(const Warp& warp, std::size_t instructions) {
    seats_[warp.block->seat][warp.index].length += instructions;
  }
  // Of an atomic on global memory whose result is used.
  void drew(const Access& access);
  // Returns the launch's figure, and starts afresh.
  double launch_ended();

 private:
  static constexpr int kMostWarps = kMaxBlockThreads / kWarpSize;

  struct Tally {
    std::uint64_t length = 0;  // In instructions.
    Address tickets = 0;       // The first word from which the warp has drawn a number.
  };
  using Seat = std::array<Tally, kMostWarps>;

  // The blocks that draw tickets.
  struct Pool {
    std::uint64_t drawers_length = 0;                 // Summed over the warps that draw.
    std::array<std::uint64_t, kMostWarps> lengths{};  // Of the others, by their index in a block.
    std::uint64_t longest = 0;
    std::uint64_t blocks = 0;
    std::uint64_t drawers = 0;  // Warps.
    std::uint64_t redraws = 0;

    double longest_if_shared() const;
  };

  void close(Seat& seat);

  std::vector<Seat> seats_;
  std::uint64_t all_ = 0;
  std::uint64_t longest_ = 0;  // Outside the pool.
  Pool pool_;
};

}  // namespace warpbook::sim::gpu
