// Stage 4: register tiling. In phase 3 a thread keeps 4 by 4 cells in registers.
// For each pivot it loads a value for each of its rows and each of its columns: 8 loads for 16
// relaxations, where stage 3 has 32. So shared_load_bytes falls.
#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "floyd/floyd.hpp"

namespace {

using floyd::kNoPath;
using floyd::kNoVertex;

constexpr int kTile = 32;  // Pivots in a round. A block has kTile by kTile cells.
constexpr int kCells = 4;  // In phase 3 a thread has kCells by kCells, at two registers each.
constexpr int kThreads = kTile / kCells;  // So its block is kThreads by kThreads.

// Padded to whole tiles with vertices that have no edges, so no kernel checks its bounds.
struct Matrices {
  float* distances;
  int* predecessors;
  int pitch;  // The padded number of rows, and of columns.
};

// Each pivot's row and column as they were when its turn came: kTile values for each vertex.
struct Panels {
  float* to_pivot;
  float* from_pivot;
  int* predecessors;  // On the path from the pivot.
};

// Before the first pivot, the only paths are single edges.
__global__ void start(Matrices matrices, int n) {
  const int i = blockIdx.y * blockDim.y + threadIdx.y;
  const int j = blockIdx.x * blockDim.x + threadIdx.x;
  const int cell = i * matrices.pitch + j;
  if (i >= n || j >= n) matrices.distances[cell] = kNoPath;
  matrices.predecessors[cell] = i != j && matrices.distances[cell] < kNoPath ? i : kNoVertex;
}

// Takes a tile of the pivots' rows or columns through the round, to fill in its part of the panels.
// The tile itself is left for phase 3.
__device__ void record_tile(Matrices matrices, Panels panels, int first_pivot, int top, int left) {
  // [vertex][pivot]. The extra column starts each vertex in a different bank.
  __shared__ float to_pivot[kTile][kTile + 1], from_pivot[kTile][kTile + 1];
  __shared__ int from_predecessors[kTile][kTile + 1];
  const bool has_rows = top == first_pivot, has_columns = left == first_pivot;
  const int y = threadIdx.y, x = threadIdx.x;

  float distance = matrices.distances[(top + y) * matrices.pitch + left + x];
  int predecessor = matrices.predecessors[(top + y) * matrices.pitch + left + x];
  if (!has_columns) to_pivot[y][x] = panels.to_pivot[(top + y) * kTile + x];
  if (!has_rows) from_pivot[y][x] = panels.from_pivot[(left + y) * kTile + x];

  for (int k = 0; k < kTile; ++k) {
    if (has_columns && x == k) to_pivot[y][k] = distance;
    if (has_rows && y == k) {
      from_pivot[x][k] = distance;
      from_predecessors[x][k] = predecessor;
    }
    __syncthreads();  // Pivot k is recorded. The next has slots of its own, so one barrier will do.
    const float through = to_pivot[y][k] + from_pivot[x][k];
    if (through < distance) {
      distance = through;
      if (has_rows) predecessor = from_predecessors[x][k];
    }
  }

  if (has_columns) panels.to_pivot[(top + y) * kTile + x] = to_pivot[y][x];
  if (has_rows) {
    panels.from_pivot[(left + y) * kTile + x] = from_pivot[y][x];
    panels.predecessors[(left + y) * kTile + x] = from_predecessors[y][x];
  }
}

// Phase 1: the tile on the diagonal, which needs no other.
__global__ void record_diagonal(Matrices matrices, Panels panels, int first_pivot) {
  record_tile(matrices, panels, first_pivot, first_pivot, first_pivot);
}

// Phase 2: the tiles beside it, and those above and below it, which need only phase 1.
// blockIdx.x numbers the tiles. blockIdx.y is 0 for those beside it, and 1 for the others.
__global__ void record_cross(Matrices matrices, Panels panels, int first_pivot) {
  const int other = blockIdx.x * kTile;
  if (other == first_pivot) return;
  const bool beside = blockIdx.y == 0;
  record_tile(matrices, panels, first_pivot, beside ? first_pivot : other,
              beside ? other : first_pivot);
}

struct Best {
  float distance;
  int winner;  // The last pivot of the round to shorten it, or kNoVertex.
};

// Phase 3: every cell against every pivot of the round.
__global__ void relax_all(Matrices matrices, Panels panels) {
  __shared__ float to_pivot[kTile][kTile + 1], from_pivot[kTile][kTile + 1];
  const int top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  // The thread's cell (a, b) is in row y + a * kThreads and column x + b * kThreads of the tile.
  const int y = threadIdx.y, x = threadIdx.x;
  for (int first = 0; first < kTile * kTile; first += kThreads * kThreads) {
    const unsigned slot = first + y * kThreads + x;
    to_pivot[slot / kTile][slot % kTile] = panels.to_pivot[top * kTile + slot];
    from_pivot[slot / kTile][slot % kTile] = panels.from_pivot[left * kTile + slot];
  }
  __syncthreads();  // Both are complete, and nothing changes them, so the loop needs no barrier.

  // TASK: Give each of this thread's cells the distance and predecessor that stage 3 would. Load
  //   no value from shared memory twice, and keep the cells in registers for the whole round.
  const int corner = (top + y) * matrices.pitch + left + x;
  const auto cell = [&](int a, int b) { return corner + (a * matrices.pitch + b) * kThreads; };
  Best best[kCells][kCells];  // In registers, since the compiler unrolls every loop over a or b.
  for (int a = 0; a < kCells; ++a)
    for (int b = 0; b < kCells; ++b) best[a][b] = {matrices.distances[cell(a, b)], kNoVertex};

#pragma unroll 4
  for (int k = 0; k < kTile; ++k) {
    float to[kCells], from[kCells];
    for (int a = 0; a < kCells; ++a) to[a] = to_pivot[y + a * kThreads][k];
    for (int b = 0; b < kCells; ++b) from[b] = from_pivot[x + b * kThreads][k];
    for (int a = 0; a < kCells; ++a)
      for (int b = 0; b < kCells; ++b)
        if (to[a] + from[b] < best[a][b].distance)
          best[a][b] = {__fadd_rn(to[a], from[b]), k};  // Adding again is cheaper than selecting.
  }

  for (int a = 0; a < kCells; ++a)
    for (int b = 0; b < kCells; ++b) {
      const auto [distance, winner] = best[a][b];
      if (winner == kNoVertex) continue;
      const int j = left + x + b * kThreads;
      matrices.distances[cell(a, b)] = distance;
      matrices.predecessors[cell(a, b)] = panels.predecessors[j * kTile + winner];
    }
  // END TASK
}

// Copies an n by n matrix between rows that are `from_pitch` and `to_pitch` elements apart.
template <class T>
void copy_matrix(T* to, int to_pitch, const T* from, int from_pitch, int n, cudaMemcpyKind kind) {
  check(
      cudaMemcpy2D(to, to_pitch * sizeof(T), from, from_pitch * sizeof(T), n * sizeof(T), n, kind));
}

}  // namespace

bool floyd::shortest_paths(const float* weights, int n, float* host_distances,
                           int* host_predecessors) {
  if (n == 0) return true;
  const int tiles = blocks_for(n, kTile), pitch = tiles * kTile;
  DeviceBuffer<float> distances(pitch * pitch), to_pivot(pitch * kTile), from_pivot(pitch * kTile);
  DeviceBuffer<int> predecessors(pitch * pitch), from_predecessors(pitch * kTile);
  copy_matrix(distances.data(), pitch, weights, n, n, cudaMemcpyHostToDevice);
  const Matrices matrices{distances.data(), predecessors.data(), pitch};
  const Panels panels{to_pivot.data(), from_pivot.data(), from_predecessors.data()};

  const dim3 block(kTile, kTile);
  start<<<dim3(tiles, tiles), block>>>(matrices, n);
  for (int first_pivot = 0; first_pivot < n; first_pivot += kTile) {
    record_diagonal<<<1, block>>>(matrices, panels, first_pivot);
    record_cross<<<dim3(tiles, 2), block>>>(matrices, panels, first_pivot);
    relax_all<<<dim3(tiles, tiles), dim3(kThreads, kThreads)>>>(matrices, panels);
  }
  check(cudaGetLastError());

  copy_matrix(host_distances, n, distances.data(), pitch, n, cudaMemcpyDeviceToHost);
  copy_matrix(host_predecessors, n, predecessors.data(), pitch, n, cudaMemcpyDeviceToHost);
  return diagonal_is_zero(host_distances, n);
}
