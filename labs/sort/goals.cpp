// The five stages: their ideas, the counts that show each idea was applied, and hints.
#include "sort/parts.hpp"

namespace sort {
namespace {

using enum warpbook::sim::Counter;
using lab::at_least;
using lab::at_most;

const lab::Unit kKey{
    "key", [](const lab::Work& work) { return static_cast<double>(unpack(work.problem).size()); }};

// Large tiles let a merge sort make as few passes over these keys as a radix sort. What it never
// does is count. The bound is a third of one vote for each row of 32 keys in each of four passes.
lab::Bound digits_are_counted() {
  return {"large",
          {shared_atomics, global_atomics, votes},
          kKey,
          at_least(0.04),
          "Keys are still compared, not counted. Count the keys with each digit by atomics, and "
          "rank those of a warp by votes."};
}

lab::Stage naive() {
  return {"v0_naive",
          "Odd-even transposition: n launches, each of which orders neighbouring pairs.",
          {},
          {"This stage is given whole. Read it, then run it.",
           "Ask how far the least key can move in one launch, if it starts at the far end.",
           "If you changed it and it now fails, compare it with the original under version "
           "control."}};
}

lab::Stage tiles() {
  return {"v1_tiles",
          "Tiles are sorted in shared memory, and neighbouring tiles are merged.",
          {{"",
            {global_load_bytes},
            kKey,
            at_most(512),
            "Keys still cross global memory for every few comparisons. Load a tile once, and do "
            "all of its comparisons in shared memory."},
           {"",
            {launches},
            kKey,
            at_most(0.125),
            "A launch still moves a key only a few places. Let each phase merge whole tiles."}},
          {"Within a block __syncthreads() is a barrier, so a block needs no new launch to start "
           "its next phase.",
           "Sort each tile with a bitonic network, with a barrier after every step. To merge two "
           "tiles, let each key count the keys of the other tile that go before it.",
           "Thread t's pair starts at t with a zero inserted at bit `gap`. In the merge, a left "
           "key counts the right keys that are less, and a right key counts the left keys that "
           "are less or equal; otherwise two equal keys claim one place."}};
}

lab::Stage merge_path() {
  return {"v2_merge_path",
          "Runs double in length with each pass, and every block has an equal share of a merge.",
          {{"many-tiles",
            {global_store_bytes},
            kKey,
            at_most(56),
            "There is still about a pass for each tile. Merge runs of 1, 2, 4, ... tiles, so that "
            "the passes are the logarithm of that."},
           {"many-tiles",
            {global_load_bytes},
            kKey,
            at_most(200),
            "Keys are read too often. Search global memory once for a whole piece of the output, "
            "not once for each key."}},
          {"The first k keys of a merge are the first i of one run and the first k - i of the "
           "other. If you knew i, you could start merging there.",
           "Find i by binary search. A block does so for its tile of the output, and then each "
           "thread does so again in shared memory, for its own few keys.",
           "i is at least k less the right run's length, and at most the left run's length or k. "
           "In the serial merge, test whether a run has ended before you read its next key, and "
           "break ties the way the search does."}};
}

lab::Stage radix() {
  return {"v3_radix",
          "Four stable passes of counting replace all comparisons.",
          {{"large",
            {global_store_bytes},
            kKey,
            at_most(30),
            "Each key is still written many times. Digits of 8 bits take four passes whatever n "
            "is; keep the table of counts small beside the keys."},
           digits_are_counted()},
          {"If you know how many keys have a lower digit, and how many earlier keys have the same "
           "one, you know where a key goes.",
           "The table gives each range its first place for each digit: a running sum down each "
           "column, begun at the total of all the columns before. Within a row of 32 keys, lanes "
           "with the same digit take their places in lane order.",
           "Sum your column, and pass the sum to sum_before. For the lanes below yours, mask the "
           "peers with (1u << lane) - 1 and count with __popc. An atomicAdd by every lane would "
           "give distinct places, but in no promised order, and that undoes the earlier passes."}};
}

lab::Stage optimized() {
  return {"v4_optimized",
          "A pass is one sweep: tiles look back for their places, and store in coalesced runs.",
          {{"large",
            {global_store_sectors},
            kKey,
            at_most(2.25),
            "A warp's 32 keys still go to about 32 sectors. Order the tile by digit in shared "
            "memory first, so that neighbouring threads store neighbouring keys."},
           {"large",
            {launches},
            lab::per_call(),
            at_most(7),
            "A pass still takes several kernels. Count all four digits at the start, and let each "
            "tile learn its places from the tiles before it."},
           digits_are_counted()},
          {"A tile needs only one number for each digit from the rest of the grid: how many "
           "earlier keys have that digit.",
           "Each tile publishes its own counts at once. Then it walks back, adding up the counts "
           "of earlier tiles, until it meets one that has published a running total.",
           "Read a status with an atomic load, again and again while it is kNotReady; a plain "
           "load may be hoisted out of the loop. When storing, the key at sorted[i] goes to "
           "offsets[its digit] + i."}};
}

}  // namespace

std::array<lab::Stage, lab::kStageCount> stages() {
  return {naive(), tiles(), merge_path(), radix(), optimized()};
}

std::vector<lab::Bound> floors() {
  return {{"",
           {global_load_bytes},
           kKey,
           at_least(sizeof(int)),
           "The kernels do not read the keys. The sorting has to happen on the device."},
          {"",
           {global_store_bytes},
           kKey,
           at_least(sizeof(int)),
           "The kernels do not write the keys. The sorting has to happen on the device."}};
}

}  // namespace sort
