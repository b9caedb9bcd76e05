#include "sim/count/busy_warps.hpp"

#include <algorithm>

namespace warpbook::sim::gpu {

// Here the first few blocks take every ticket. On a card all of them run at once, and share the
// tickets. A warp's last ticket brings no work, so there is one piece of work for each redraw.
double BusyWarps::Pool::longest_if_shared() const {
  const auto as_run = static_cast<double>(longest);
  if (redraws == 0) return as_run;
  const double working_share = std::min(1.0, 1.0 * redraws / drawers);
  const double mean =
      std::max(1.0 * drawers_length / drawers, 1.0 * std::ranges::max(lengths) / blocks);
  return std::min(as_run, mean / working_share);
}

void BusyWarps::close(Seat& seat) {
  const auto drawers = std::ranges::count_if(seat, [](const Tally& warp) { return warp.tickets; });
  pool_.blocks += drawers > 0;
  pool_.drawers += drawers;
  std::uint64_t& longest = drawers > 0 ? pool_.longest : longest_;
  for (int index = 0; index < kMostWarps; ++index) {
    const auto [length, tickets] = std::exchange(seat[index], {});
    all_ += length;
    longest = std::max(longest, length);
    if (drawers > 0) (tickets != 0 ? pool_.drawers_length : pool_.lengths[index]) += length;
  }
}

void BusyWarps::block_began(const Block& block) {
  seats_.resize(std::max<std::size_t>(seats_.size(), block.seat + 1));
  close(seats_[block.seat]);
}

void BusyWarps::drew(const Access& access) {
  Address& tickets = seats_[access.warp.block->seat][access.warp.index].tickets;
  const Address address = access.region->base + access.start;
  pool_.redraws += address == tickets;
  if (tickets == 0) tickets = address;
}

double BusyWarps::launch_ended() {
  for (Seat& seat : seats_) close(seat);
  const double busy = all_ / std::max({1.0, 1.0 * longest_, pool_.longest_if_shared()});
  *this = {};
  return busy;
}

}  // namespace warpbook::sim::gpu
