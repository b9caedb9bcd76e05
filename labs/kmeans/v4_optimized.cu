// Stage 4: registers do the work, and a step is one pass over the points.
// Short points are limited by memory: a thread sums many of them and a warp combines the sums, so
// atomics all but vanish. Long points are limited by arithmetic: a thread keeps a tile of dot
// products, as in a matrix product, so the bytes loaded for each term fall eightfold.
#include <utility>

#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "kmeans/kmeans.hpp"

namespace {

constexpr int kBlockSize = 256;

// Short points. A thread's sums are floats, so its run is short enough to keep their rounding
// small, and long enough to pay for the shuffles. A batch of loads is in flight at once.
constexpr int kShortD = 4, kShortK = 8;
constexpr int kPointsPerThread = 32, kBatch = 8;

// Long points. 16 by 16 threads with 8 by 8 products each cover 128 points by 128 centres, 32
// coordinates at a time. Rows are padded so that eight neighbours' float4 loads share no bank.
constexpr int kSide = 16, kPerThread = 8, kTile = kSide * kPerThread;
constexpr int kChunk = 32, kPitch = kChunk + 4;

struct Step {
  const float *points, *point_norms, *centres, *centre_norms;
  int n, d, k;
  int* labels;
  double* sums;  // A float would start to drop digits at 2^24.
  int* counts;
};

template <class T>
__device__ T warp_sum(T value) {
  // TODO: Both kernels need this. Add the lanes' values with shuffles, as in the reduce lab.
  return value;  // Complete in lane 0 only.
}

// Aligned so that a point of 2 or 4 coordinates is a single load.
template <int D>
struct alignas(D == 3 ? 4 : 4 * D) Point {
  float at[D];
};

// For d == D and k <= K. Labels are a third of the traffic at d = 2, so they are written only if
// step.labels is set.
template <int D, int K>
__global__ void __launch_bounds__(kBlockSize) assign_short(Step step) {
  const auto* points = reinterpret_cast<const Point<D>*>(step.points);
  Point<D> centres[K];
  for (int c = 0; c < K; ++c)  // A repeat of the last centre loses every tie, so it gets no point.
    centres[c] = reinterpret_cast<const Point<D>*>(step.centres)[min(c, step.k - 1)];
  float sums[K][D + 1] = {};  // The last of a row is the count.

  // TODO: The block has kBlockSize * kPointsPerThread points, and neighbouring threads take
  //   neighbouring ones; skip those from step.n on. Load kBatch of yours before you use any. Find
  //   each one's nearest centre, and write its label if step.labels is set. Then, for every c, add
  //   (c == nearest) * coordinate to sums[c]: indexing by the label would move it to local memory.

  // TODO: Combine `sums` across each warp with warp_sum, and across the block through shared
  //   memory. Add the block's totals to step.sums and step.counts with one atomic each. Only the
  //   first step.k of the K rows exist there.
}

// A warp a row: its squared length.
__global__ void measure_norms(const float* __restrict__ rows, int count, int d, float* norms) {
  const size_t row = blockIdx.x * (kBlockSize / kWarpSize) + threadIdx.x / kWarpSize;
  if (row >= count) return;
  float norm = 0;
  for (int j = threadIdx.x % kWarpSize; j < d; j += kWarpSize)
    norm += rows[row * d + j] * rows[row * d + j];
  norm = warp_sum(norm);
  if (threadIdx.x % kWarpSize == 0) norms[row] = norm;
}

using Tile = float[kTile][kPitch];

// Copies kChunk coordinates, from `first_j` on, of up to kTile rows. What is missing becomes zero.
__device__ void load_tile(const float* __restrict__ rows, int count, int d, int first_j,
                          Tile& tile) {
  constexpr int kQuads = kChunk / 4;
  const int column = threadIdx.x % kQuads * 4, j = first_j + column;
#pragma unroll
  for (int pass = 0; pass < kTile * kQuads / kBlockSize; ++pass) {
    const int row = pass * (kBlockSize / kQuads) + threadIdx.x / kQuads;
    const float* from = rows + row * d + j;
    const auto at = [&](int offset) { return j + offset < d ? from[offset] : 0; };
    float4 quad = {};
    if (row < count && j < d)
      quad =
          d % 4 == 0 ? *reinterpret_cast<const float4*>(from) : float4{at(0), at(1), at(2), at(3)};
    reinterpret_cast<float4&>(tile[row][column]) = quad;
  }
}

// The thread at (x, y) has points y, y + kSide, ... and centres x, x + kSide, ... of the tiles.
__device__ void multiply_tiles(const Tile& points, const Tile& centres, int coordinates, int x,
                               int y, float (&scores)[kPerThread][kPerThread]) {
  // TODO: Add to scores[p][c] the dot product of the thread's point p and its centre c over the
  //   first `coordinates` columns. Go four columns at a time, with float4 loads, and load no
  //   value twice. Columns up to the next multiple of four hold zeros.
}

// The nearest centre has the highest score, x.c - |c|^2 / 2. That takes half the instructions of
// |x - c|^2 but can cancel to noise, so the runner-up is kept to tell when it cannot be trusted.
struct Leader {
  float best = -INFINITY, second = -INFINITY;
  int centre = 0;

  __device__ void merge(const Leader& other) {
    second = fmaxf(fmaxf(second, other.second), fminf(best, other.best));
    if (other.best > best) centre = other.centre;
    best = fmaxf(best, other.best);
  }
};

// Returns, where x < kPerThread, the leader for point y + x * kSide of the block.
__device__ Leader score_centres(const Step& step, const float* points, int count, int x, int y) {
  __shared__ __align__(16) Tile point_tile, centre_tile;
  Leader own;
  for (int first = 0; first < step.k; first += kTile) {
    float scores[kPerThread][kPerThread];
    for (int c = 0; c < kPerThread; ++c) {
      const int centre = first + x + c * kSide;
      const float start = centre < step.k ? -0.5f * step.centre_norms[centre] : -INFINITY;
      for (auto& of_point : scores) of_point[c] = start;
    }
    for (int j = 0; j < step.d; j += kChunk) {
      load_tile(points, count, step.d, j, point_tile);
      load_tile(step.centres + first * step.d, step.k - first, step.d, j, centre_tile);
      __syncthreads();  // The tiles are whole before anyone reads them.
      multiply_tiles(point_tile, centre_tile, min(kChunk, step.d - j), x, y, scores);
      __syncthreads();  // Everyone has finished with the tiles before they are replaced.
    }
#pragma unroll
    for (int p = 0; p < kPerThread; ++p) {
      Leader leader;
      for (int c = 0; c < kPerThread; ++c)
        leader.merge({scores[p][c], -INFINITY, first + x + c * kSide});
      for (int offset = kSide / 2; offset > 0; offset /= 2)
        leader.merge({__shfl_xor_sync(kAllLanes, leader.best, offset),
                      __shfl_xor_sync(kAllLanes, leader.second, offset),
                      __shfl_xor_sync(kAllLanes, leader.centre, offset)});
      if (x == p) own.merge(leader);
    }
  }
  return own;
}

// No centre nearer than the leader is longer than 2|x| + |leader|, which bounds both scores' errors.
__device__ bool is_certain(const Step& step, size_t i, const Leader& leader) {
  const float reach = 2 * sqrtf(step.point_norms[i]) + sqrtf(step.centre_norms[leader.centre]);
  return leader.best - leader.second > (step.d + 16) * 0x1p-24f * reach * reach;
}

// The block measures one point directly, a warp a centre. The least key has the least distance,
// since floats that are not negative order as their bits do, and among equals the lowest centre.
__device__ void settle_doubt(const Step& step, const float* point, unsigned long long* key) {
  unsigned long long least = ~0ull;
#pragma unroll 4
  for (int c = threadIdx.x / kWarpSize; c < step.k; c += kBlockSize / kWarpSize) {
    float distance = 0;
#pragma unroll
    for (int first = 0; first < kmeans::kMaxDimensions; first += kWarpSize) {
      const int j = first + threadIdx.x % kWarpSize;
      const float difference = j < step.d ? point[j] - step.centres[c * step.d + j] : 0;
      distance += difference * difference;
    }
    least =
        min(least, static_cast<unsigned long long>(__float_as_uint(warp_sum(distance))) << 32 | c);
  }
  if (threadIdx.x % kWarpSize == 0) atomicMin(key, least);
}

// A block takes kTile points: it scores them, settles those in doubt, and adds them to the sums.
__global__ void __launch_bounds__(kBlockSize, 2) assign_long(Step step) {
  __shared__ unsigned long long keys[kTile];  // The low half is the label.
  __shared__ int doubtful[kTile], doubtful_count;
  const size_t first = size_t(blockIdx.x) * kTile;
  const float* points = step.points + first * step.d;
  const int count = min(kTile, step.n - static_cast<int>(first));
  const int x = threadIdx.x % kSide, y = threadIdx.x / kSide;
  if (threadIdx.x == 0) doubtful_count = 0;  // The barriers in score_centres publish this.

  const Leader leader = score_centres(step, points, count, x, y);
  if (const int p = y + x * kSide; p < count) {
    const bool certain = is_certain(step, first + p, leader);
    keys[p] = certain ? leader.centre : ~0ull;
    if (!certain) doubtful[atomicAdd(&doubtful_count, 1)] = p;
  }
  __syncthreads();  // The list of points in doubt is complete.
  for (int i = 0; i < doubtful_count; ++i)
    settle_doubt(step, points + doubtful[i] * step.d, &keys[doubtful[i]]);
  __syncthreads();  // Every label is final.

  if (threadIdx.x < count) {
    step.labels[first + threadIdx.x] = static_cast<int>(keys[threadIdx.x]);
    atomicAdd(&step.counts[static_cast<int>(keys[threadIdx.x])], 1);
  }
  // Lanes go across a point, so a warp's atomics fall in one row and never on one address.
  for (int j = threadIdx.x % kWarpSize; j < step.d; j += kWarpSize)
#pragma unroll 8
    for (int p = threadIdx.x / kWarpSize; p < count; p += kBlockSize / kWarpSize)
      atomicAdd(&step.sums[static_cast<int>(keys[p]) * step.d + j], __ldg(&points[p * step.d + j]));
}

// A block a centre, a thread a coordinate. It also clears the sums for the next step, and marks a
// move with the step's number, so that no fills come between the kernels.
__global__ void move_centres(Step step, float tolerance, int iteration, float* next,
                             int* moved_in) {
  const int slot = blockIdx.x * step.d + threadIdx.x, count = step.counts[blockIdx.x];
  const float mean = count > 0 ? step.sums[slot] / count : step.centres[slot];
  const float change = fabsf(mean - step.centres[slot]);
  next[slot] = mean;
  step.sums[slot] = 0;
  // This barrier also lets everyone read the count before it is cleared.
  const bool moved = __syncthreads_or(change > 0 && change >= tolerance);
  if (threadIdx.x > 0) return;
  step.counts[blockIdx.x] = 0;
  if (moved) atomicMax(moved_in, iteration);
}

template <int D = 1>
void launch_short(const Step& step) {
  if constexpr (D < kShortD)
    if (step.d > D) return launch_short<D + 1>(step);
  const auto kernel =
      step.k <= kShortK / 2 ? assign_short<D, kShortK / 2> : assign_short<D, kShortK>;
  kernel<<<blocks_for(step.n, kBlockSize * kPointsPerThread), kBlockSize>>>(step);
}

void launch_norms(const float* rows, int count, int d, float* norms) {
  measure_norms<<<blocks_for(count, kBlockSize / kWarpSize), kBlockSize>>>(rows, count, d, norms);
}

}  // namespace

int kmeans::cluster(const Problem& problem, float* host_centres, int* host_labels) {
  const int n = problem.n, d = problem.d, k = problem.k;
  const bool is_short = d <= kShortD && k <= kShortK;
  DeviceBuffer<float> points(problem.points, size_t(n) * d), centres(host_centres, k * d);
  DeviceBuffer<float> spare_centres(k * d), point_norms(is_short ? 0 : n), centre_norms(k);
  DeviceBuffer<double> sums(k * d);
  DeviceBuffer<int> labels(n), counts(k), moved_in(1);
  sums.clear();
  counts.clear();
  moved_in.clear();

  Step step{points.data(),
            point_norms.data(),
            nullptr,
            centre_norms.data(),
            n,
            d,
            k,
            is_short ? nullptr : labels.data(),
            sums.data(),
            counts.data()};
  if (!is_short) launch_norms(points.data(), n, d, point_norms.data());
  DeviceBuffer<float>*latest = &centres, *next = &spare_centres;
  int iterations = 0;
  int last_move = 0;
  do {
    step.centres = latest->data();
    if (is_short) {
      launch_short(step);
    } else {
      launch_norms(step.centres, k, d, centre_norms.data());
      assign_long<<<blocks_for(n, kTile), kBlockSize>>>(step);
    }
    move_centres<<<k, d>>>(step, problem.tolerance, ++iterations, next->data(), moved_in.data());
    check(cudaGetLastError());
    std::swap(latest, next);
    moved_in.download(&last_move);
  } while (iterations < problem.max_iterations && last_move == iterations);

  if (is_short) {  // Repeat the last step, from the same centres, for its labels.
    step.labels = labels.data();
    launch_short(step);
    check(cudaGetLastError());
  }
  latest->download(host_centres);
  labels.download(host_labels);
  return iterations;
}

// Made from starter 96f6180a87fd0748.
