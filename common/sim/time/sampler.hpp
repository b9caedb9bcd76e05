// Chooses the blocks of a launch that are traced and, in a sampled run, the few that run at all.
#pragma once

#include <set>

#include "sim/time/loop_cutter.hpp"

namespace warpbook::sim::timing {

// Spread evenly over the grid or, for blocks that wait for those before them, from its start.
std::vector<Anchor> choose_anchors(const std::array<unsigned, 3>& grid, bool from_start);

class Sampler final : public gpu::Shortcuts {
 public:
  explicit Sampler(Tracer& tracer) : tracer_(tracer), loops_(tracer) {}

  // Before a launch, on which about this much effort may be spent.
  void begin(const LaunchRequest& request, const gpu::Routine& kernel,
             const std::vector<Anchor>& anchors, bool is_in_order, std::uint64_t effort);

  std::optional<std::uint64_t> next_block(const gpu::Grid& grid) override;
  void block_began(const gpu::Block& block) override { loops_.block_began(block); }
  gpu::Lanes steer(const gpu::Warp& warp, const Op& branch, gpu::Lanes taken) override {
    return loops_.steer(warp, branch, taken);
  }

  std::uint64_t blocks_run() const { return started_.size(); }

 private:
  std::optional<std::uint64_t> choose(const gpu::Grid& grid);

  Tracer& tracer_;
  LoopCutter loops_;
  std::vector<std::vector<std::uint64_t>> groups_;  // Each anchor with its neighbours, last first.
  std::set<std::uint64_t> started_;
  std::uint64_t total_ = 0;
  std::uint64_t effort_ = 0;
  std::uint64_t tries_ = 0;  // At blocks that are not traced.
  bool is_in_order_ = false;
  bool runs_all_ = false;
  bool is_within_group_ = false;
};

}  // namespace warpbook::sim::timing
