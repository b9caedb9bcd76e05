// What the blocks of a launch hand each other through global memory. docs/counters.md defines the
// counts.
#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "sim/device/exec/observer.hpp"

namespace warpbook::sim::gpu {

// An atomic that changes memory and whose result is used, as in drawing a ticket.
inline bool is_draw(const Access& access) {
  return access.direction == Direction::atomic && !access.op.result_ignored &&
         access.unchanged != access.lanes;
}

class Handovers {
 public:
  struct Counts {
    unsigned chained_waits = 0;
    unsigned early_waits = 0;
    unsigned relays = 0;
    unsigned polled_bytes = 0;
  };

  void block_began(const Block& block);
  // What a volatile or atomic access to global memory adds.
  Counts of(const Access& access);
  void launch_ended() { *this = {}; }

 private:
  // Of the block that is in one seat.
  struct Seat {
    const Block* block = nullptr;
    std::uint64_t start = 0;   // When it began, on the scale of the waits' numbers.
    std::uint64_t wait = 0;    // The number of its present wait, which no other wait has.
    Address tickets = 0;       // The first word from which it has drawn a number.
    bool has_read = false;     // Since it last changed a word.
    bool has_stalled = false;  // For its present ticket.
    bool is_chained = false;
  };

  void note_read(const Access& read, Seat& seat);
  unsigned bytes_read_again(const Access& load);
  Counts end_waits(const Access& write);

  std::vector<Seat> seats_;
  // By word: the seats of the stalled blocks that have read it, each with its wait at the time.
  std::unordered_map<Address, std::map<unsigned, std::uint64_t>> waiters_;
  std::unordered_set<Address> loaded_;
  std::uint64_t waits_ = 0;
};

}  // namespace warpbook::sim::gpu
