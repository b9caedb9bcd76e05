// The lab as a whole: its stages, the counts that show each idea was applied, and hints.
#include "scan/problem/parts.hpp"

namespace scan {
namespace {

const lab::Unit kValue{"value", [](const Input& input) { return input.values.size(); }};
const lab::Unit kWarpOfValues{"32 values",
                              [](const Input& input) { return input.values.size() / 32.0; }};

const lab::Bound kFewPasses{
    count(global_load_sectors, global_store_sectors).per(kWarpOfValues).at_most(48),
    "The values cross to global memory too often, or uncoalesced. Let a block load its tile once, "
    "with neighbouring lanes at neighbouring addresses, and scan it on the chip."};
const lab::Bound kFewExchanges{
    count(shuffles, barriers).per(kWarpOfValues).at_most(3.5),
    "Threads still exchange sums for every value or two. Give each thread a run of values to add "
    "up by itself, and scan only the runs' totals across the block."};

lab::Stage naive_stage() {
  return {.name = "v0_naive",
          .idea = "A launch adds to each element the one a stride before, and the stride doubles.",
          .hints = lab::given_stage_hints("Count how often each value is read and written.")};
}

lab::Stage block_stage() {
  return {
      .name = "v1_blocks",
      .idea = "A block scans its tile in shared memory, and two more phases join the tiles.",
      .goal = {kFewPasses,
               {count(shared_load_requests).per(kWarpOfValues).at_most(64),
                "Each thread adds up many slots by itself. Double the stride in each round, so "
                "that a thread builds on the sums of others."},
               {count(active_lanes).per(warp_instructions).at_least(16),
                "One thread scans a tile while the others wait. Let all of them add in a round."}},
      .width = lab::Width{},
      .hints = {"Stage 0 ends a launch only so that all threads finish a round. What does that for "
                "the threads of one block? And what does a tile's own scan lack?",
                "Run stage 0's rounds on a __shared__ array. After phase 2, totals[t] is the sum "
                "of tiles 0 to t, so each tile but the first lacks one element of `totals`.",
                "In a round, store your sum in your slot, wait at a barrier, add the slot `stride` "
                "below yours if there is one, and wait again, so that nobody overwrites a slot "
                "that is still to be read. In add_offsets, tile t adds totals[t - 1]."}};
}

lab::Stage shuffle_stage() {
  return {
      .name = "v2_shuffle",
      .idea = "A warp scans in registers, by shuffles.",
      .goal = {{count(barriers).per(kWarpOfValues).at_most(7),
                "The block still meets in every round, or once for every warp. Scan each warp by "
                "shuffles, and meet only to scan the warps' totals."},
               {count(shuffles).per(kWarpOfValues).at_least(0.001),
                "No values pass between lanes. Use __shfl_up_sync within a warp."}},
      .keeps = {kFewPasses},
      .width = lab::Width{},
      .hints = {"The three phases join tiles into an array. Could they join warps into a tile?",
                "Five rounds of __shfl_up_sync scan a warp, and leave its total in lane 31. Only "
                "those totals need shared memory, where one warp can scan them.",
                "Every lane calls the shuffle, but only lanes from `stride` up add what it gives. "
                "Lane 31 of each warp stores its sum. After a barrier the first warp scans those, "
                "with 0 for its other lanes, and stores them back. After another, warp w adds "
                "slot w - 1."}};
}

lab::Stage coarsened_stage() {
  return {
      .name = "v3_coarsened",
      .idea = "A thread scans a run of values by itself, and the block only the runs' totals.",
      .goal = {kFewExchanges,
               {count(shared_load_conflicts, shared_store_conflicts).per(kWarpOfValues).at_most(12),
                "The lanes' runs start in the same banks. Give a run an odd length, or pad it."}},
      .keeps = {kFewPasses},
      .width = lab::Width{},
      .hints = {"A serial loop needs one addition for a value. What would a thread have to know "
                "before it could run that loop on its own part of the tile?",
                "Go over the run twice. The first time, only add it up. A block_scan of those "
                "totals tells each thread what comes before its run. The second time, start from "
                "that and store each running sum.",
                "Thread t's run starts at tile[t * kRun]. block_scan is inclusive, so subtract "
                "your own total from what it returns. In add_offsets, thread t takes elements t, "
                "t + kBlockSize and so on of its tile, which keeps the accesses coalesced."}};
}

lab::Stage look_back_stage() {
  return {
      .name = "v4_optimized",
      .idea = "A tile finds its offset by decoupled look-back, so the scan is one pass.",
      .goal =
          {{count(global_load_bytes, global_store_bytes, device_copy_bytes)
                .without(polled_bytes)
                .per(kValue)
                .at_most(10.5),
            "The array is still read or written twice. Keep a tile on the chip until the tiles "
            "before it have published their sums, and store it once."},
           {count(early_waits).per_call().at_most(0),
            "A tile waits for one whose block has not started. Blocks start in no promised order, "
            "so "
            "that one may never get a place on the card. Take the tile's number from an atomicAdd, "
            "and not from blockIdx."},
           {count(chained_waits).per_call().at_most(0),
            "Tiles wait for tiles that are waiting themselves, so they finish one after another. "
            "Publish a tile's total before it waits, and walk on past a tile that has only a "
            "total."},
           {count(relays).per_call().at_least(1),
            "No tile publishes what its walk has found, so every walk goes back to tile 0. Publish "
            "the tile's prefix after the walk, and let a walk stop at the first prefix."}},
      .keeps = {kFewPasses, kFewExchanges},
      .width = lab::Width{},
      .hints = {"A tile lacks one number, and the blocks that know its parts are running now, or "
                "have ended. What can each of them say without waiting for anybody?",
                "Publish the tile's own total at once. Then walk back over the earlier tiles and "
                "add up what they have published, until one gives a prefix. Then publish your own "
                "prefix. A block's tile is the number that atomicAdd on a counter returns.",
                "Load a status again and again while its flag is kNothing. Add its sum whichever "
                "the other flag is, and stop after a kPrefix or after tile 0. One thread draws the "
                "ticket into a __shared__ variable, and a barrier comes before the rest read it."}};
}

// The host may finish the last few values, and the first sum is the first value as it stands.
std::vector<lab::Bound> floors() {
  return {{count(global_load_bytes).per(kValue).at_least(3.9).on_every_case(),
           "The kernels do not read all the values. The scan has to happen on the device."},
          {lab::bytes_written().per(kValue).at_least(3.9),
           "The kernels do not write all the sums. The scan has to happen on the device."}};
}

}  // namespace

lab::Lab describe() {
  return {.title = "A serial loop that is not",
          .position = 16,
          .stages = {naive_stage(), block_stage(), shuffle_stage(), coarsened_stage(),
                     look_back_stage()},
          .cases = cases(),
          .floors = floors(),
          .twins = lab::redrawn(&Input::values),
          .needs_device_totals = true,
          .reference = reference,
          .check = check,
          .run_command = run_command(),
          .benchmarks = benchmarks()};
}

}  // namespace scan
