// The fastest k-means here. It is no stage, and combines several ideas. Short points: stage 4's
// sums in registers, in a kernel for each d that reads the rows as they are, writes labels only at
// the end, and reverses every other step to reuse the L2 cache. Long points: tensor cores score the
// centres in halves. A label stands only where a bound on their error proves it, and the close
// calls are measured in float. So the time depends on the data, but the labels are always right.
#include <cuda_fp16.h>

#include <algorithm>
#include <cstdint>

#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "kmeans/kmeans.hpp"

namespace {

constexpr int kBlockSize = 256, kWarps = kBlockSize / kWarpSize;

// Short points. A thread's sums are floats, so its run is short enough to keep their rounding
// small, and long enough to pay for the shuffles. A batch of loads is in flight at once.
constexpr int kShortD = 4, kShortK = 8;
constexpr int kPointsPerThread = 32, kBatch = 8;

// Long points. A fragment is 8 points or centres, each of which 4 neighbouring lanes share.
constexpr int kFragment = 8, kLanesPerRow = 4, kLongBlock = 128;
constexpr int kSumBlock = 1024, kSumPoints = 4096;  // More points a block mean fewer atomics.

struct PackedCentres {
  // In the order in which a warp's lanes load them, and padded with zeros.
  alignas(16) half halves[kmeans::kMaxClusters * kmeans::kMaxDimensions];
  float2 terms[kmeans::kMaxClusters];  // The part of a score that no point changes, and a length.
};

struct CloseCall {
  int point;
  float threshold;  // The nearest centre scores at least this.
};

struct Step {
  const float *points, *centres;
  int n, d, k;
  double* sums;  // A float would start to drop digits at 2^24.
  int* counts;
  const float* origin;
  float scale = 1;
  PackedCentres* packed = nullptr;
  CloseCall* close_calls = nullptr;
  int *close_count = nullptr, *labels = nullptr;
  int number = 0;
};

__device__ float warp_sum(float value, int lanes = kWarpSize) {
  for (int offset = lanes / 2; offset > 0; offset /= 2)
    value += __shfl_xor_sync(kAllLanes, value, offset);
  return value;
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
  // Every other step goes backwards, and so starts with the points that are still in the L2 cache.
  const int block = step.number % 2 == 0 ? blockIdx.x : gridDim.x - 1 - blockIdx.x;
  const int first = block * kBlockSize * kPointsPerThread + threadIdx.x;

  for (int done = 0; done < kPointsPerThread; done += kBatch) {
    Point<D> batch[kBatch];
    for (int b = 0; b < kBatch; ++b)
      batch[b] = points[min(first + (done + b) * kBlockSize, step.n - 1)];
#pragma unroll
    for (int b = 0; b < kBatch; ++b) {
      const int i = first + (done + b) * kBlockSize;
      int nearest = 0;
      float least = INFINITY;
      for (int c = 0; c < K; ++c) {
        float distance = 0;
        for (int j = 0; j < D; ++j) {
          const float difference = batch[b].at[j] - centres[c].at[j];
          distance += difference * difference;
        }
        if (distance < least) least = distance, nearest = c;
      }
      if (i >= step.n) nearest = -1;
      if (step.labels && i < step.n) step.labels[i] = nearest;
      for (int c = 0; c < K; ++c) {
        const float weight = nearest == c;
        for (int j = 0; j <= D; ++j) sums[c][j] += weight * (j < D ? batch[b].at[j] : 1);
      }
    }
  }

  __shared__ float warp_sums[kWarps][K][D + 1];
#pragma unroll
  for (int c = 0; c < K; ++c)
    for (int j = 0; j <= D; ++j) {
      const float sum = warp_sum(sums[c][j]);
      if (threadIdx.x % kWarpSize == 0) warp_sums[threadIdx.x / kWarpSize][c][j] = sum;
    }
  __syncthreads();  // Every warp has left its sums.
  const int c = threadIdx.x / (D + 1), j = threadIdx.x % (D + 1);
  if (c >= step.k) return;
  double total = 0;
  for (const auto& of_warp : warp_sums) total += of_warp[c][j];
  if (j < D)
    atomicAdd(&step.sums[c * D + j], total);
  else
    atomicAdd(&step.counts[c], static_cast<int>(total));
}

// A point x is scored as X = (x - origin) * scale, which suits a half's range, and a centre as C.
// The nearest centre has the highest score, X.C - |C|^2 / 2. Its errors are at most:
// - (2^-10 + 2^-20) |X| |C| from rounding both to halves, and 2^-20 (|X| + |C|) from underflow;
// - 2^-14 of |X| |C| + |C|^2 / 2 from float sums of up to 256 terms, which may be truncated;
// - 2^-13 of the same from the centre's number, which replaces the score's lowest ten bits.
// `score_error` exceeds their sum, given lengths that are kUnderflow more than |X| and |C|.
constexpr float kCrossError = 0x1.4p-10f, kSquareError = 0x1p-13f, kUnderflow = 0x1p-9f;
constexpr float kRange = 0x1p15f;  // A longer X or C may not fit in halves.
constexpr int kNumberMask = kmeans::kMaxClusters - 1;

__device__ float score_error(float point_length, float centre_length) {
  return (kCrossError * point_length + kSquareError * centre_length) * centre_length;
}

// A warp a centre. From here on, D is d rounded up to 32, 64, 128 or 256. Clamping only brings a
// centre nearer to the points that are in range, so its score is still not too low.
template <int D>
__global__ void pack_centres(Step step) {
  const int c = blockIdx.x, lane = threadIdx.x;
  const int place = lane % 16 / 4 * 8 + lane / 16 * 4 + lane % 4;  // As load_row has them.
  half* row = step.packed->halves + c / kFragment * kFragment * D + c % kFragment * kWarpSize;
  float norm = 0;
  for (int first = 0, j = lane; first < D; first += kWarpSize, j += kWarpSize) {
    float value = c < step.k && j < step.d ? step.centres[c * step.d + j] - step.origin[j] : 0;
    value = fminf(fmaxf(value * step.scale, -kRange), kRange);
    row[first * kFragment + place] = __float2half(value);
    norm += value * value;
  }
  const float square = warp_sum(norm), length = sqrtf(square) + kUnderflow;
  const float term = c < step.k ? score_error(0, length) - square / 2 : -0x1p100f;  // Never leads.
  if (lane == 0) step.packed->terms[c] = {term, length};
  if (lane == 0 && c == 0) *step.close_count = 0;
}

// A lane's quarter of a point: four of every 16 coordinates, as two pairs of halves.
template <int D>
struct Row {
  uint2 halves[D / 16];
  float length;
};

template <int D>
__device__ void load_row(const Step& step, size_t point, Row<D>& row) {
  const float* from = step.points + point * step.d;
  const auto at = [&](int j) { return j < step.d ? from[j] : 0; };
  float norm = 0;
#pragma unroll
  for (int part = 0, j = threadIdx.x % kLanesPerRow * 4; part < D / 16; ++part, j += 16) {
    float4 x = step.d == D ? *reinterpret_cast<const float4*>(from + j)
                           : float4{at(j), at(j + 1), at(j + 2), at(j + 3)};
    const float4 origin = *reinterpret_cast<const float4*>(step.origin + j);
    x = {(x.x - origin.x) * step.scale, (x.y - origin.y) * step.scale,
         (x.z - origin.z) * step.scale, (x.w - origin.w) * step.scale};
    alignas(uint2) const half2 pairs[] = {__floats2half2_rn(x.x, x.y), __floats2half2_rn(x.z, x.w)};
    row.halves[part] = reinterpret_cast<const uint2&>(pairs);
    norm += x.x * x.x + x.y * x.y + x.z * x.z + x.w * x.w;
  }
  row.length = sqrtf(warp_sum(norm, kLanesPerRow)) + kUnderflow;
}

// Adds 16 coordinates' products, of two fragments of points with one of centres, to their scores.
__device__ void multiply_add(float2& upper, float2& lower, uint2 a, uint2 b, uint2 centre) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
#else
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, "
      "{%0,%1,%2,%3};"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%6,%7}, {%9}, "
      "{%0,%1,%2,%3};"
#endif
      : "+f"(upper.x), "+f"(upper.y), "+f"(lower.x), "+f"(lower.y)
      : "r"(a.x), "r"(b.x), "r"(a.y), "r"(b.y), "r"(centre.x), "r"(centre.y));
}

// Calls visit(r, centre, score) for each row and the lane's quarter of the centres, which stay in
// the L1 cache. Each score has its error bound added, so none is below the truth.
template <int D, int R, class Visit>
__device__ void score_centres(const Step& step, const Row<D> (&rows)[R], Visit visit) {
  const uint4* next = reinterpret_cast<const uint4*>(step.packed->halves) + threadIdx.x % kWarpSize;
#pragma unroll 2
  for (int first = 0; first < step.k; first += kFragment) {
    const int c = first + threadIdx.x % kLanesPerRow * 2;
    const float4 terms = reinterpret_cast<const float4&>(step.packed->terms[c]);  // And of c + 1.
    float2 scores[R];
    for (int r = 0; r < R; ++r)
      scores[r] = {terms.x + kCrossError * rows[r].length * terms.y,
                   terms.z + kCrossError * rows[r].length * terms.w};
#pragma unroll
    for (int part = 0; part < D / 16; part += 2, next += kWarpSize) {
      const uint4 two = *next;
      for (int r = 0; r < R; r += 2) {
        const uint2 *a = rows[r].halves + part, *b = rows[r + 1].halves + part;
        multiply_add(scores[r], scores[r + 1], a[0], b[0], {two.x, two.y});
        multiply_add(scores[r], scores[r + 1], a[1], b[1], {two.z, two.w});
      }
    }
#pragma unroll
    for (int i = 0; i < 2 * R; ++i)
      visit(i / 2, c + i % 2, i % 2 ? scores[i / 2].y : scores[i / 2].x);
  }
}

// A warp takes R fragments of points. It labels them, and lists those whose runner-up is too close.
template <int D, int R>
__global__ void __launch_bounds__(kLongBlock) assign_long(Step step) {
  const int first = (blockIdx.x * kLongBlock + threadIdx.x) / kLanesPerRow * R;
  Row<D> rows[R];
  float best[R], second[R];
#pragma unroll
  for (int r = 0; r < R; ++r) {
    load_row(step, min(first + r, step.n - 1), rows[r]);
    best[r] = second[r] = -INFINITY;
  }
  const auto rank = [&](int r, float score) {
    second[r] = fmaxf(second[r], fminf(best[r], score));
    best[r] = fmaxf(best[r], score);
  };
  score_centres(step, rows, [&](int r, int c, float score) {
    rank(r, __int_as_float((__float_as_int(score) & ~kNumberMask) | c));
  });
#pragma unroll
  for (int r = 0; r < R; ++r) {
    for (int offset = 1; offset < kLanesPerRow; offset *= 2) {
      second[r] = fmaxf(second[r], __shfl_xor_sync(kAllLanes, second[r], offset));
      rank(r, __shfl_xor_sync(kAllLanes, best[r], offset));
    }
    if (threadIdx.x % kLanesPerRow > 0 || first + r >= step.n) continue;
    const int leader = step.labels[first + r] = __float_as_int(best[r]) & kNumberMask;
    const float length = step.packed->terms[leader].y;
    float threshold = best[r] - 2 * score_error(rows[r].length, length);
    if (rows[r].length >= kRange || length >= kRange) threshold = -INFINITY;
    if (second[r] >= threshold)
      step.close_calls[atomicAdd(step.close_count, 1)] = {first + r, threshold};
  }
}

// The warp measures a squared distance in float. The least key has the least distance, since floats
// that are not negative order as their bits do, and among equals the lowest centre.
template <int D>
__device__ uint64_t measure(const Step& step, size_t point, int c) {
  const float *x = step.points + point * step.d, *centre = step.centres + c * step.d;
  float distance = 0;
  for (int turn = 0, j = threadIdx.x % kWarpSize; turn < D / kWarpSize; ++turn, j += kWarpSize)
    if (j < step.d) distance += (x[j] - centre[j]) * (x[j] - centre[j]);
  return uint64_t{__float_as_uint(warp_sum(distance))} << 32 | c;
}

// Scores the close calls again, and measures each centre that reaches the threshold. A point that
// is out of range may get a score that is not a number, which counts as reaching it.
template <int D>
__global__ void __launch_bounds__(kLongBlock, 2) settle_close_calls(Step step) {
  const int count = *step.close_count, lane = threadIdx.x % kWarpSize;
  int slot = (blockIdx.x * kLongBlock + threadIdx.x) / kLanesPerRow;
  for (; slot - lane / kLanesPerRow < count; slot += gridDim.x * kLongBlock / kLanesPerRow) {
    const CloseCall call = step.close_calls[min(slot, count - 1)];
    uint64_t least = UINT64_MAX;
    Row<D> rows[2];  // A product takes two fragments. With one in use, more warps share the work.
    load_row(step, call.point, rows[0]);
    load_row(step, call.point, rows[1]);
    score_centres(step, rows, [&](int r, int c, float score) {
      const bool reaches = slot < count && c < step.k && !(score < call.threshold);
      for (unsigned left = r == 0 ? __ballot_sync(kAllLanes, reaches) : 0; left; left &= left - 1) {
        const int owner = __ffs(left) - 1, point = __shfl_sync(kAllLanes, call.point, owner);
        const uint64_t key = measure<D>(step, point, __shfl_sync(kAllLanes, c, owner));
        if (lane / kLanesPerRow == owner / kLanesPerRow) least = min(least, key);
      }
    });
    if (slot < count && lane % kLanesPerRow == 0) step.labels[call.point] = static_cast<int>(least);
  }
}

// A block links its points in lists, `each` of them a cluster, so that few clusters still keep it
// busy. A thread then sums one coordinate of a list in a register, and needs just one atomic.
__global__ void __launch_bounds__(kSumBlock) sum_clusters(Step step, int each) {
  __shared__ int heads[kmeans::kMaxClusters], links[kSumPoints];
  const int first = blockIdx.x * kSumPoints, count = min(kSumPoints, step.n - first);
  const float* points = step.points + size_t(first) * step.d;
  for (int list = threadIdx.x; list < step.k * each; list += kSumBlock) heads[list] = -1;
  __syncthreads();  // Every list is empty.
  for (int i = threadIdx.x; i < count; i += kSumBlock)
    links[i] = atomicExch(&heads[step.labels[first + i] * each + i % each], i);
  __syncthreads();  // Every list is whole.
  for (int slot = threadIdx.x; slot < step.k * each * step.d; slot += kSumBlock) {
    const int list = slot / step.d, j = slot % step.d;
    double sum = 0;
    int size = 0;
    for (int i = heads[list]; i >= 0;) {
      float batch[kBatch] = {};
      for (float& value : batch)
        if (i >= 0) value = points[i * step.d + j], i = links[i], ++size;
      for (const float value : batch) sum += value;
    }
    if (size > 0) atomicAdd(&step.sums[list / each * step.d + j], sum);
    if (size > 0 && j == 0) atomicAdd(&step.counts[list / each], size);
  }
}

// A block a centre, a thread a coordinate. It also clears the sums for the next step, and marks a
// move in `moved` with the step's number, so that no fills come between the kernels.
__global__ void move_centres(Step step, float tolerance, float* centres, float* before,
                             int* moved) {
  const int slot = blockIdx.x * step.d + threadIdx.x, count = step.counts[blockIdx.x];
  before[slot] = centres[slot];
  if (count > 0) centres[slot] = step.sums[slot] / count;
  const float change = fabsf(centres[slot] - before[slot]);
  step.sums[slot] = 0;
  // This barrier also lets everyone read the count before it is cleared.
  const bool has_moved = __syncthreads_or(change > 0 && change >= tolerance);
  if (threadIdx.x == 0) step.counts[blockIdx.x] = 0;
  if (threadIdx.x == 0 && has_moved) atomicMax(moved, step.number);
}

template <int D = 1>
void launch_short(const Step& step) {
  if constexpr (D < kShortD)
    if (step.d > D) return launch_short<D + 1>(step);
  constexpr int kHalf = kShortK / 2;  // Fewer rows of sums take fewer instructions.
  const auto kernel = step.k <= kHalf ? assign_short<D, kHalf> : assign_short<D, kShortK>;
  kernel<<<blocks_for(step.n, kBlockSize * kPointsPerThread), kBlockSize>>>(step);
}

template <int D = kWarpSize>
void launch_long(const Step& step) {
  if constexpr (D < kmeans::kMaxDimensions)
    if (step.d > D) return launch_long<2 * D>(step);
  constexpr int R = D <= 64 ? 4 : 2;  // As many as leave the registers for enough warps.
  pack_centres<D><<<blocks_for(step.k, kFragment) * kFragment, kWarpSize>>>(step);
  assign_long<D, R><<<blocks_for(step.n, kLongBlock / kLanesPerRow * R), kLongBlock>>>(step);
  settle_close_calls<D><<<resident_blocks(settle_close_calls<D>, kLongBlock), kLongBlock>>>(step);
  const int lists_each = std::max(1, kmeans::kMaxClusters / (step.k * step.d));
  sum_clusters<<<blocks_for(step.n, kSumPoints), kSumBlock>>>(step, lists_each);
}

// The origin is the starting centres' median, and the scale is the power of two that brings their
// largest coordinate to about 2^8. A poor choice makes more close calls, but no wrong label.
float choose_origin_and_scale(const float* centres, int d, int k, float* origin) {
  float column[kmeans::kMaxClusters], largest = 0x1p-100f;
  for (int j = 0; j < d; ++j) {
    for (int c = 0; c < k; ++c) column[c] = centres[c * d + j];
    std::sort(column, column + k);
    origin[j] = column[k / 2];
    largest = std::max({largest, column[k - 1] - origin[j], origin[j] - column[0]});
  }
  return ldexpf(1, 8 - ilogbf(largest));
}

}  // namespace

int kmeans::cluster(const Problem& problem, float* host_centres, int* host_labels) {
  const int n = problem.n, d = problem.d, k = problem.k;
  const bool is_short = d <= kShortD && k <= kShortK;
  float host_origin[kMaxDimensions] = {};
  const float scale = choose_origin_and_scale(host_centres, d, k, host_origin);
  DeviceBuffer<float> points(problem.points, size_t(n) * d), centres(host_centres, k * d);
  DeviceBuffer<float> before(k * d), origin(host_origin, kMaxDimensions);
  DeviceBuffer<double> sums(k * d);
  DeviceBuffer<int> labels(n), counts(k), moved(1), count(1);
  DeviceBuffer<PackedCentres> packed(1);
  DeviceBuffer<CloseCall> calls(is_short ? 1 : n);
  sums.clear(), counts.clear(), moved.clear();

  Step step{points.data(), centres.data(), n, d, k, sums.data(), counts.data(), origin.data()};
  step.packed = packed.data(), step.close_calls = calls.data(), step.close_count = count.data();
  step.scale = scale, step.labels = is_short ? nullptr : labels.data();
  for (int last_move = 0; last_move == step.number && step.number < problem.max_iterations;) {
    ++step.number;
    is_short ? launch_short(step) : launch_long(step);
    move_centres<<<k, d>>>(step, problem.tolerance, centres.data(), before.data(), moved.data());
    check(cudaGetLastError());
    moved.download(&last_move);
  }
  step.centres = before.data(), step.labels = labels.data();
  if (is_short) launch_short(step);  // The last step again, this time for its labels.
  check(cudaGetLastError());
  centres.download(host_centres);
  labels.download(host_labels);
  return step.number;
}
