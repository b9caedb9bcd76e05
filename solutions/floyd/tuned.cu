// The fastest solution here. It is no stage: it combines several ideas on top of stage 4, and gives
// the same answers, bit for bit.
// - Register tiles of 8 by 8 cells, fed by float4 loads, in rounds of 64 pivots.
// - The rounds know no predecessors, so a relaxation is only an add and a minimum. A cell that
//   improves notes the round. The panels of all rounds are kept, and give the paths at the end.
// - Phases 1 and 2 are one launch, in which every block repeats phase 1.
// - One path depends on the data. If `start` finds no negative weight, phase 3 takes its minima on
//   integers, of which an H100 compares three in one instruction.
#include <cuda_pipeline.h>

#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "floyd/floyd.hpp"

namespace {

using floyd::kNoPath;
using floyd::kNoVertex;

// Pivots in a round. Each round reads the whole matrix, which 32 pivots would not repay.
constexpr int kTile = 64;
constexpr int kQuad = 4;  // Floats in a float4.
constexpr int kQuads = kTile / kQuad;

// Outside phase 3 a block is 16 by 16 threads: few warps to wait for at each pivot's barrier.
constexpr int kSide = 16;
constexpr int kPivotGroups = kTile / kSide;

// In phase 3 a block is 16 by 8 threads, each with a register tile of 8 by 8 cells.
constexpr int kCells = 8;
constexpr int kThreadsAcross = 16;
constexpr int kThreadsDown = 8;
constexpr int kBlockSize = kThreadsAcross * kThreadsDown;
constexpr int kWidth = kThreadsAcross * kCells;
constexpr int kHeight = kThreadsDown * kCells;
// On a multiprocessor: enough that one computes while another waits for memory, and few enough
// that a thread has registers for its cells' old and new distances.
constexpr int kBlocksAtOnce = 3;

// A cell's note is how many rounds had begun when it last improved, or 0 if it never has. At the
// end its winner, the last pivot to improve it, takes the note's place.
using Note = short;
static_assert(floyd::kMaxVertices - 1 <= std::numeric_limits<Note>::max());

// Padded to whole tiles with vertices that have no edges, so the rounds check no bounds.
struct Matrices {
  float* distances;
  Note* notes;
  int pitch;  // The padded number of rows, and of columns.
};

// Each pivot's row and column as they were when its turn came, by round, vertex and pivot.
// from_pivot has each two pivots swapped. A float4 fills four registers in order, and even and odd
// registers are in different banks, so an addition then reads one operand from each.
struct Panels {
  float* to_pivot;
  float* from_pivot;
  int pitch;

  __device__ int offset(int round, int vertex) const { return (round * pitch + vertex) * kTile; }
  __device__ float& to(int i, unsigned k) const {
    return to_pivot[offset(k / kTile, i) + k % kTile];
  }
  __device__ float& from(unsigned k, int j) const {
    return from_pivot[offset(k / kTile, j) + (k % kTile ^ 1)];
  }
  __device__ const float4* to_quads(int round, int i) const {
    return reinterpret_cast<const float4*>(to_pivot + offset(round, i));
  }
  __device__ const float4* from_quads(int round, int j) const {
    return reinterpret_cast<const float4*>(from_pivot + offset(round, j));
  }
};

// Each is 1 once a kernel has found such a thing.
struct Negatives {
  int edge;
  int cycle;
};

// The lengths of the ways through four pivots.
__device__ float4 add_quads(float4 to, float4 from) {
  return {to.x + from.y, to.y + from.x, to.z + from.w, to.w + from.z};
}

// Before the first pivot, the only paths are single edges.
__global__ void start(const float* weights, int n, Matrices matrices, Negatives* negatives) {
  const int i = blockIdx.y * blockDim.y + threadIdx.y;
  const int j = blockIdx.x * blockDim.x + threadIdx.x;
  const float weight = i < n && j < n ? weights[i * n + j] : kNoPath;
  matrices.distances[i * matrices.pitch + j] = weight;
  matrices.notes[i * matrices.pitch + j] = 0;
  if (__syncthreads_or(weight < 0) && threadIdx.x == 0 && threadIdx.y == 0)
    atomicOr(&negatives->edge, 1);
}

// Phases 1 and 2. A block takes the round's pivots and kSide vertices of its own through the round,
// as if they were the whole graph. They make groups of kSide, with its own last, and a thread has a
// cell for each pair of groups. A cell stops changing at the turn of its row or its column.
__global__ void record_panels(Matrices matrices, Panels panels, int round) {
  constexpr int kOwn = kPivotGroups;
  constexpr int kGroups = kPivotGroups + 1;
  __shared__ float rows[2][kGroups][kSide];  // Even pivots use one, and odd pivots the other.
  const int y = threadIdx.y, x = threadIdx.x;
  const auto first_of = [&](int group) -> int {
    return group == kOwn ? blockIdx.x * kSide : round * kTile + group * kSide;
  };

  float cells[kGroups][kGroups];
#pragma unroll
  for (int a = 0; a < kGroups; ++a)
    for (int b = 0; b < kGroups; ++b)
      cells[a][b] = matrices.distances[(first_of(a) + y) * matrices.pitch + first_of(b) + x];

#pragma unroll
  for (int due = 0; due < kPivotGroups; ++due) {
#pragma unroll
    for (int turn = 0; turn < kSide; ++turn) {
      float to[kGroups], from[kGroups];
#pragma unroll
      for (int group = due; group < kGroups; ++group) {
        if (y == turn) rows[turn % 2][group][x] = cells[due][group];
        to[group] = __shfl_sync(kAllLanes, cells[group][due], turn, kSide);
      }
      __syncthreads();  // This pivot's row is complete, and everyone has read the one before.
      for (int group = due; group < kGroups; ++group) from[group] = rows[turn % 2][group][x];
      if (y <= turn) to[due] = kNoPath;
      if (x <= turn) from[due] = kNoPath;
      for (int a = due; a < kGroups; ++a)
        for (int b = due; b < kGroups; ++b) cells[a][b] = fminf(cells[a][b], to[a] + from[b]);
    }
    panels.to(first_of(kOwn) + y, first_of(due) + x) = cells[kOwn][due];
    panels.from(first_of(due) + y, first_of(kOwn) + x) = cells[due][kOwn];
  }
}

// A block's part of a panel, in shared memory. Padding would take the two past 48 KB, so they are
// swizzled: each of 8 neighbouring vertices has its quads in another order, and so in other banks.
template <int kVertices>
struct SharedPanel {
  float4 quads[kVertices][kQuads];

  __device__ float4& at(unsigned vertex, unsigned quad) { return quads[vertex][quad ^ vertex % 8]; }

  // Only starts the copies. From sm_80 on, they pass through no register.
  __device__ void request(const float4* panel) {
    const unsigned thread = threadIdx.y * kThreadsAcross + threadIdx.x;
#pragma unroll
    for (int first = 0; first < kVertices; first += kBlockSize / kQuads)
      __pipeline_memcpy_async(&at(first + thread / kQuads, thread % kQuads),
                              panel + thread + first * kQuads, sizeof(float4));
  }
};

using RegisterTile = float[kCells][kCells];

// Floats that are not negative, kNoPath too, are in the same order as their bits.
template <bool kHasNegative>
__device__ float least_of(float a, float b, float c) {
  if (kHasNegative) return fminf(fminf(a, b), c);
  return __int_as_float(__vimin3_s32(__float_as_int(a), __float_as_int(b), __float_as_int(c)));
}

// A thread's cells are spread over the block's, so neighbouring threads have neighbouring columns.
template <bool kHasNegative>
__device__ void relax_quad(SharedPanel<kHeight>& to_pivot, SharedPanel<kWidth>& from_pivot,
                           int quad, RegisterTile& best) {
  float4 to[kCells];
#pragma unroll
  for (int a = 0; a < kCells; ++a) to[a] = to_pivot.at(a * kThreadsDown + threadIdx.y, quad);
#pragma unroll
  for (int b = 0; b < kCells; ++b) {
    const float4 from = from_pivot.at(b * kThreadsAcross + threadIdx.x, quad);
    float4 through[kCells];
    for (int a = 0; a < kCells; ++a) through[a] = add_quads(to[a], from);
    for (int a = 0; a < kCells; ++a)
      best[a][b] = least_of<kHasNegative>(best[a][b], through[a].x, through[a].y);
    for (int a = 0; a < kCells; ++a)
      best[a][b] = least_of<kHasNegative>(best[a][b], through[a].z, through[a].w);
  }
}

// `corner` is the thread's first cell.
__device__ void store_improvements(Matrices matrices, int corner, Note note,
                                   const RegisterTile& best) {
  const auto row = [&](int a) { return corner + a * kThreadsDown * matrices.pitch; };
  RegisterTile old;  // All loads come before the first store, so that they wait together.
#pragma unroll
  for (int a = 0; a < kCells; ++a)
    for (int b = 0; b < kCells; ++b) old[a][b] = (matrices.distances + row(a))[b * kThreadsAcross];
#pragma unroll
  for (int a = 0; a < kCells; ++a) {
    float* const distances = matrices.distances + row(a);
    Note* const notes = matrices.notes + row(a);
    for (int b = 0; b < kCells; ++b)
      if (best[a][b] < old[a][b]) {
        distances[b * kThreadsAcross] = best[a][b];
        notes[b * kThreadsAcross] = note;
      }
  }
}

// Phase 3: every cell against every pivot of the round.
template <bool kHasNegative>
__global__ void __launch_bounds__(kBlockSize, kBlocksAtOnce)
    relax_all(Matrices matrices, Panels panels, int round) {
  __shared__ SharedPanel<kHeight> to_pivot;
  __shared__ SharedPanel<kWidth> from_pivot;
  const int top = blockIdx.y * kHeight, left = blockIdx.x * kWidth;
  to_pivot.request(panels.to_quads(round, top));
  from_pivot.request(panels.from_quads(round, left));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();  // Everyone's copies have arrived.

  RegisterTile best;
#pragma unroll
  for (int c = 0; c < kCells * kCells; ++c) best[c / kCells][c % kCells] = kNoPath;
#pragma unroll 2
  for (int quad = 0; quad < kQuads; ++quad)
    relax_quad<kHasNegative>(to_pivot, from_pivot, quad, best);

  const int corner = (top + threadIdx.y) * matrices.pitch + left + threadIdx.x;
  store_improvements(matrices, corner, static_cast<Note>(round + 1), best);
}

// Turns each note into a winner: the first pivot of the noted round to give the cell's distance.
// The same sum of the same floats gave that distance, so == is safe. A thread has a cell, but
// kQuads lanes search together for each of theirs in turn, so that the loads are coalesced.
__global__ void find_winners(Matrices matrices, Panels panels, Negatives* negatives) {
  __shared__ int first_match[kWidth];
  // Blocks that run together share their columns, whose panels then stay in the cache.
  const int i = blockIdx.x, left = blockIdx.y * kWidth;
  const int cell = i * matrices.pitch + left + threadIdx.x;
  const int round = matrices.notes[cell] - 1;
  const float distance = matrices.distances[cell];
  if (cell == i * matrices.pitch + i && distance < 0) atomicOr(&negatives->cycle, 1);

  const unsigned quad = threadIdx.x % kQuads;
  first_match[threadIdx.x] = kTile;
  __syncwarp();  // Only this warp's lanes use those slots.
#pragma unroll
  for (int lane = 0; lane < kQuads; ++lane) {
    const int owner = threadIdx.x - quad + lane;
    const int noted = __shfl_sync(kAllLanes, max(round, 0), lane, kQuads);
    const float sought = __shfl_sync(kAllLanes, distance, lane, kQuads);
    const float4 through = add_quads(__ldg(panels.to_quads(noted, i) + quad),
                                     __ldg(panels.from_quads(noted, left + owner) + quad));
    const float lengths[kQuad] = {through.x, through.y, through.z, through.w};
    int match = kQuad;
    for (int k = kQuad - 1; k >= 0; --k)
      if (lengths[k] == sought) match = k;
    if (match < kQuad) atomicMin(&first_match[owner], quad * kQuad + match);
  }
  __syncwarp();  // All matches are in.
  const int winner = round < 0 ? kNoVertex : round * kTile + first_match[threadIdx.x];
  matrices.notes[cell] = static_cast<Note>(winner);
}

// The winner that the cell (k, j) had when pivot k's turn came, by a search of all earlier pivots.
__device__ int winner_at_turn(Panels panels, int k, int j, float weight) {
  const float distance = panels.from(k, j);
  if (distance == weight) return kNoVertex;
  int earlier = 0;
  while (earlier < k && panels.to(k, earlier) + panels.from(earlier, j) != distance) ++earlier;
  return earlier < k ? earlier : kNoVertex;
}

// The path from i to j ends as that from its winner does, and so on, until one is a single edge.
__global__ void find_predecessors(const float* weights, int n, Matrices matrices, Panels panels,
                                  const Negatives* negatives, int* predecessors) {
  // As in find_winners, blocks that run together share their columns.
  const int i = blockIdx.x * blockDim.y + threadIdx.y;
  const int j = blockIdx.y * blockDim.x + threadIdx.x;
  if (i >= n || j >= n || negatives->cycle != 0) return;
  int winner = matrices.notes[i * matrices.pitch + j];
  int before = winner == kNoVertex && i != j && weights[i * n + j] < kNoPath ? i : kNoVertex;
  while (winner != kNoVertex) {
    before = winner;
    winner = matrices.notes[before * matrices.pitch + j];
    // A later pivot shortened that part but not the whole path, which only rounding can cause.
    if (winner >= before) winner = winner_at_turn(panels, before, j, weights[before * n + j]);
  }
  predecessors[i * n + j] = before;
}

}  // namespace

bool floyd::shortest_paths(const float* host_weights, int n, float* host_distances,
                           int* host_predecessors) {
  if (n == 0) return true;
  const int strips = blocks_for(n, kWidth), pitch = strips * kWidth;
  const int cells = pitch * pitch;
  const DeviceBuffer<float> weights(host_weights, n * n);
  const DeviceBuffer<float> distances(cells), to_pivot(cells), from_pivot(cells);
  const DeviceBuffer<Note> notes(cells);
  const DeviceBuffer<int> predecessors(n * n);
  const Matrices matrices{distances.data(), notes.data(), pitch};
  const Panels panels{to_pivot.data(), from_pivot.data(), pitch};

  const dim3 square(kSide, kSide);
  Negatives found{};
  const DeviceBuffer<Negatives> negatives(&found, 1);
  start<<<dim3(pitch / kSide, pitch / kSide), square>>>(weights.data(), n, matrices,
                                                        negatives.data());
  negatives.download(&found);

  const auto relax = found.edge != 0 ? relax_all<true> : relax_all<false>;
  const dim3 grid(strips, pitch / kHeight), block(kThreadsAcross, kThreadsDown);
  for (int round = 0; round * kTile < n; ++round) {
    record_panels<<<pitch / kSide, square>>>(matrices, panels, round);
    relax<<<grid, block>>>(matrices, panels, round);
  }
  const int squares = blocks_for(n, kSide);
  find_winners<<<dim3(n, strips), kWidth>>>(matrices, panels, negatives.data());
  find_predecessors<<<dim3(squares, squares), square>>>(weights.data(), n, matrices, panels,
                                                        negatives.data(), predecessors.data());
  check(cudaGetLastError());

  negatives.download(&found);
  if (found.cycle != 0) return false;
  check(cudaMemcpy2D(host_distances, n * sizeof(float), distances.data(), pitch * sizeof(float),
                     n * sizeof(float), n, cudaMemcpyDeviceToHost));
  predecessors.download(host_predecessors);
  return true;
}
