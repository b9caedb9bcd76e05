#include "sim/count/handovers.hpp"

namespace warpbook::sim::gpu {
namespace {

// One stall shows only that the block has had its turn before the one that it needs.
constexpr std::uint64_t kLongStall = 2;

void for_each_word(const Access& access, Lanes lanes, auto visit) {
  constexpr Address kBytes = 4;
  for (const int lane : EachLane{lanes}) {
    const Address first = access.region->base + access.offset(lane);
    for (Address word = first / kBytes * kBytes; word < first + access.bytes; word += kBytes)
      visit(word);
  }
}

}  // namespace

void Handovers::block_began(const Block& block) {
  seats_.resize(std::max<std::size_t>(seats_.size(), block.seat + 1));
  ++waits_;
  seats_[block.seat] = {.block = &block, .start = waits_, .wait = waits_};
}

void Handovers::note_read(const Access& read, Seat& seat) {
  seat.has_read = true;
  if (seat.block->stalled_turns == 0) {
    seat.wait = ++waits_;
    return;
  }
  seat.has_stalled = true;
  for_each_word(read, read.lanes,
                [&](Address word) { waiters_[word][seat.block->seat] = seat.wait; });
}

unsigned Handovers::bytes_read_again(const Access& load) {
  unsigned bytes = 0;
  for (const int lane : EachLane{load.lanes})
    if (!loaded_.insert(load.region->base + load.offset(lane)).second) bytes += load.bytes;
  return bytes;
}

// A wait ends with the first change to any of its words.
Handovers::Counts Handovers::end_waits(const Access& write) {
  const Seat& writer = seats_[write.warp.block->seat];
  // A cooperative launch promises that all of its blocks run at once.
  const bool may_start_late = !write.warp.grid->request.cooperative;
  Counts counts;
  for_each_word(write, write.lanes & ~write.unchanged, [&](Address word) {
    const auto waiters = waiters_.extract(word);
    if (waiters.empty()) return;
    for (const auto& [index, wait] : waiters.mapped()) {
      Seat& seat = seats_[index];
      if (seat.wait != wait) continue;
      seat.wait = ++waits_;
      counts.early_waits += may_start_late && writer.start > wait;
      if (&seat != &writer && writer.has_stalled && seat.block->stalled_turns >= kLongStall)
        counts.chained_waits += !std::exchange(seat.is_chained, true);
    }
  });
  return counts;
}

Handovers::Counts Handovers::of(const Access& access) {
  Seat& seat = seats_[access.warp.block->seat];
  if (access.direction == Direction::load) {
    note_read(access, seat);
    return {.polled_bytes = bytes_read_again(access)};
  }
  if (access.unchanged == access.lanes) {
    if (access.direction == Direction::atomic && !access.op.result_ignored) note_read(access, seat);
    return {};
  }
  const Address address = access.region->base + access.start;
  if (is_draw(access) && seat.tickets == 0) seat.tickets = address;
  const bool is_ticket = is_draw(access) && address == seat.tickets;
  const bool had_read = std::exchange(seat.has_read, false);
  Counts counts = waiters_.empty() ? Counts{} : end_waits(access);
  counts.relays = had_read && !is_ticket;
  if (is_ticket && !had_read) seat.has_stalled = false;
  return counts;
}

}  // namespace warpbook::sim::gpu
