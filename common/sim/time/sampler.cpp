#include "sim/time/sampler.hpp"

namespace warpbook::sim::timing {
namespace {

constexpr std::size_t kMostAnchors = 8;
constexpr std::uint64_t kMostOtherBlocks = 128;
// Blocks that watch each other run several at once, so the first few have hardly begun.
constexpr std::size_t kOverlappedBlocks = 16;

// The `number`th point of a sequence that fills the grid evenly, beginning at its middle.
std::array<unsigned, 3> spread_position(const std::array<unsigned, 3>& grid, std::uint64_t number) {
  constexpr std::array<std::uint32_t, 3> kSteps{0x9e3779b9, 0xc13fa9a9, 0x91e10da5};
  std::array<unsigned, 3> position{};
  for (const int axis : {0, 1, 2}) {
    const std::uint32_t fraction = 0x80000000 + number * kSteps[axis];
    position[axis] = std::uint64_t{fraction} * grid[axis] >> 32;
  }
  return position;
}

std::uint64_t index_in(const std::array<unsigned, 3>& grid, const std::array<unsigned, 3>& at) {
  return (std::uint64_t{at[2]} * grid[1] + at[1]) * grid[0] + at[0];
}

}  // namespace

std::vector<Anchor> choose_anchors(const std::array<unsigned, 3>& grid, bool from_start) {
  std::vector<Anchor> anchors;
  for (std::uint64_t number = 0; number < 4 * kMostAnchors; ++number) {
    const std::array position =
        from_start ? gpu::position_in(grid, number) : spread_position(grid, number);
    Anchor anchor{index_in(grid, position)};
    if (position[2] >= grid[2] || anchors.size() == kMostAnchors) break;
    if (std::ranges::count(anchors, anchor.block, &Anchor::block) > 0) continue;
    for (const int axis : {0, 1, 2}) {
      std::array beside = position;
      beside[axis] = position[axis] > 0 ? position[axis] - 1 : 1;
      if (grid[axis] > 1 && (axis == 0 || !from_start))
        anchor.neighbours[axis] = index_in(grid, beside);
    }
    anchors.push_back(anchor);
  }
  return anchors;
}

void Sampler::begin(const LaunchRequest& request, const gpu::Routine& kernel,
                    const std::vector<Anchor>& anchors, bool is_in_order, std::uint64_t effort) {
  constexpr std::uint64_t kLongLoopsInEffort = 32;
  loops_.begin(kernel, effort / kLongLoopsInEffort);
  total_ = block_count(request);
  effort_ = effort;
  tries_ = 0;
  started_.clear();
  is_in_order_ = is_in_order;
  runs_all_ = request.cooperative;
  is_within_group_ = true;
  groups_.clear();
  if (is_in_order_) return;
  groups_ = {{total_ - 1}, {0}};
  for (const Anchor& anchor : anchors) {
    std::vector<std::uint64_t> group;
    for (const auto& neighbour : anchor.neighbours)
      if (neighbour) group.push_back(*neighbour);
    group.push_back(anchor.block);
    groups_.insert(groups_.begin() + 2, std::move(group));
  }
}

std::optional<std::uint64_t> Sampler::next_block(const gpu::Grid& grid) {
  std::optional<std::uint64_t> block;
  do {
    block = choose(grid);
  } while (block && !started_.insert(*block).second);
  return block;
}

// The anchors come first, and the grid's two ends next. Then all other blocks run if that is cheap,
// which leaves the right data, and otherwise some do, to show how evenly the work is spread.
std::optional<std::uint64_t> Sampler::choose(const gpu::Grid& grid) {
  const bool has_effort_left = tracer_.effort() < effort_;
  if (!groups_.empty() && (is_within_group_ || has_effort_left)) {
    const std::uint64_t block = groups_.back().back();
    groups_.back().pop_back();
    is_within_group_ = !groups_.back().empty();
    if (!is_within_group_) groups_.pop_back();
    return block;
  }
  const bool knows_cost = is_in_order_ ? started_.size() >= kOverlappedBlocks : grid.executed != 0;
  const bool is_cheap =
      !loops_.has_cut() && knows_cost && 1.0 * grid.executed / started_.size() * total_ <= effort_;
  if (is_cheap && !runs_all_ && (tries_ == 0 || is_in_order_)) runs_all_ = true;
  if (tries_ >= total_ || (!runs_all_ && (!has_effort_left || tries_ >= kMostOtherBlocks)))
    return std::nullopt;
  const std::array<unsigned, 3>& shape = grid.request.grid;
  const std::uint64_t number = tries_++;
  return runs_all_ || is_in_order_ ? number : index_in(shape, spread_position(shape, number));
}

}  // namespace warpbook::sim::timing
