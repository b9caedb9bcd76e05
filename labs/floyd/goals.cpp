// The five stages: their ideas, the counts that show each idea was applied, and hints.
#include "floyd/parts.hpp"

namespace floyd {
namespace {

using enum warpbook::sim::Counter;
using lab::at_least;
using lab::at_most;

const lab::Unit kVertex{"vertex", [](const lab::Work& work) { return unpack(work.problem).n; }};
const lab::Unit kCell{"cell",
                      [](const lab::Work& work) { return unpack(work.problem).weights.size(); }};
const lab::Unit kRelaxation{
    "relaxation", [](const lab::Work& work) { return relaxations(unpack(work.problem)); }};

lab::Stage naive() {
  return {"v0_naive",
          "A launch for each pivot and a thread for each cell, with threadIdx.x on the rows.",
          {},
          {"This stage is given whole. Read it, then run it.",
           "Work out which cells the first 32 threads of a block have, and how far apart they are.",
           "If you changed it and it now fails, compare it with the original under version "
           "control."}};
}

lab::Stage coalesced() {
  return {"v1_coalesced",
          "A warp lies along a row, and rows are padded.",
          {{"",
            {global_load_sectors},
            kRelaxation,
            at_most(0.8),
            "A warp's loads are scattered. Neighbouring threads should have neighbouring columns."},
           {"",
            {global_store_sectors},
            kRelaxation,
            at_most(0.28),
            "A warp's 32 floats lie in more than 4 sectors. Let threadIdx.x choose the column, and "
            "start each row on a multiple of 32 bytes."}},
          {"Which of threadIdx.x and threadIdx.y changes from one lane of a warp to the next?",
           "Take the column from x and the row from y. Then pad the rows, or with n = 127 nearly "
           "every one starts in the middle of a sector.",
           "Round the pitch up to a multiple of 32, and use it in every index where stage 0 has n. "
           "The bounds checks still use n."}};
}

lab::Stage shared() {
  return {"v2_shared",
          "A block shares the pivot's row and column, and writes only what improves.",
          {{"",
            {global_load_bytes},
            kRelaxation,
            at_most(7.5),
            "Each cell loads more than its own distance. Load the pivot's row and column once a "
            "block, and a predecessor only when it is needed."},
           {"",
            {global_store_bytes},
            kRelaxation,
            at_most(2),
            "Cells are written back unchanged. Store only where the pivot gives a shorter path."}},
          {"A tile has 1024 cells. How many different values of the pivot's row and column do they "
           "need, and how many of the cells change?",
           "Let one warp load the tile's part of the pivot's column, and another its part of the "
           "row. After a barrier, every cell reads those from shared memory.",
           "to_pivot[t] is the distance from vertex top + t to k, and from_pivot[t] that from k to "
           "left + t. Check those against n, but let every thread reach the barrier. Compare with "
           "<, and still leave row k and column k alone."}};
}

lab::Stage blocked() {
  return {
      "v3_blocked",
      "A round takes every cell through a tile of pivots, in three phases.",
      {{"",
        {launches},
        kVertex,
        at_most(0.5),
        "There is still a launch for each pivot. Let three launches do a whole round of them."},
       {"",
        {global_load_bytes},
        kRelaxation,
        at_most(3.5),
        "A cell is still read for each pivot. Keep it in a register for the round, and the "
        "pivots' rows and columns in shared memory."}},
      {"If you had the next 32 pivots' rows and columns already, would a cell need any other?",
       "Phases 1 and 2 leave those in the panels. In phase 3 a block copies the part for its 32 "
       "rows and its 32 columns to shared memory, and each thread loops over the pivots.",
       "A panel has vertex v and pivot k of the round at v * kTile + k. Give each shared row 33 "
       "floats, so that a warp can read down a column. Remember the last k that made the "
       "distance strictly shorter: the predecessor is the one for your column and that k."}};
}

lab::Stage optimized() {
  return {
      "v4_optimized",
      "A thread keeps a patch of cells in registers, and predecessors are looked up later.",
      {{"large",
        {shared_load_bytes},
        kRelaxation,
        at_most(6.5),
        "Each relaxation still loads both its operands. Give a thread several rows and several "
        "columns, so that a loaded value is used many times."},
       {"large",
        {global_load_bytes},
        kRelaxation,
        at_most(6),
        "The operands come from global memory. Keep the panels' slices in shared memory."}},
      {"Stage 3 loads two floats for one add and one comparison. How many does a patch of 8 by 8 "
       "cells need for one pivot?",
       "This is a matrix product with min for the sum and + for the product. Load the values "
       "for your 8 rows into registers, and use each column's value on all 8.",
       "For each quad of pivots, load a float4 for each of your rows. Then for each column "
       "load one, and fold 4 sums into each of 8 cells with fminf. Unroll the loops over a and "
       "b, or the patch cannot stay in registers. Load all 64 old distances, and then store only "
       "what is strictly shorter."}};
}

}  // namespace

double relaxations(const Problem& problem) { return 1.0 * problem.n * problem.n * problem.n; }

std::array<lab::Stage, lab::kStageCount> stages() {
  return {naive(), coalesced(), shared(), blocked(), optimized()};
}

std::vector<lab::Bound> floors() {
  return {{"",
           {global_load_bytes},
           kCell,
           at_least(sizeof(float)),
           "The kernels do not read the weights. The paths have to be found on the device."},
          {"",
           {global_store_bytes},
           kCell,
           at_least(sizeof(float)),
           "The kernels do not write the results. The paths have to be found on the device."}};
}

}  // namespace floyd
