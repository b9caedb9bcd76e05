// The benchmark's peer: k-means as it is built on a library. cuBLAS computes the dot products of
// points and centres on tensor cores, in halves. One kernel takes each point's argmin, and measures
// in float where rounding could decide it. Another sums the clusters from sorted labels.
// It is written for the benchmark: at most 256 centres, and values well within a half's range.
#include <cublas_v2.h>
#include <cuda_fp16.h>

#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "kmeans/kmeans.hpp"

namespace {

constexpr int kBlockSize = 256;
constexpr int kWarps = kBlockSize / kWarpSize;
constexpr int kCentres = 256;  // In a row of products.
constexpr int kPerLane = kCentres / kWarpSize;
constexpr int kRowsPerWarp = 8;  // Their loads are in flight at once.
constexpr int kLanesPerRow = 8;  // When rows are rounded.
constexpr int kSorted = 4096;    // The points that a block sorts and sums.
constexpr int kSortBlockSize = 512;
constexpr int kInFlight = 16;  // The points that a summing warp loads at once.
// A product is off by at most this share of |x| |c|: 2^-11 each for rounding x, c and itself.
constexpr float kError = 0x1.ap-10f;

void check_blas(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  std::fprintf(stderr, "cuBLAS error: %s\n", cublasGetStatusString(status));
  std::exit(EXIT_FAILURE);
}

__device__ float warp_sum(float value, int lanes = kWarpSize) {
  for (int offset = lanes / 2; offset > 0; offset /= 2)
    value += __shfl_xor_sync(kAllLanes, value, offset);
  return value;
}

// Rounds rows to halves, and measures their lengths. Neighbouring lanes share a row.
__global__ void round_rows(const float* __restrict__ rows, int count, int d,
                           half* __restrict__ halves, float* __restrict__ lengths) {
  const size_t row = (size_t(blockIdx.x) * kBlockSize + threadIdx.x) / kLanesPerRow;
  float norm = 0;
#pragma unroll 4
  for (int j = threadIdx.x % kLanesPerRow * 2; j < d && row < count; j += 2 * kLanesPerRow) {
    const float2 pair = *reinterpret_cast<const float2*>(rows + row * d + j);
    *reinterpret_cast<half2*>(halves + row * d + j) = __float22half2_rn(pair);
    norm += pair.x * pair.x + pair.y * pair.y;
  }
  norm = warp_sum(norm, kLanesPerRow);
  if (threadIdx.x % kLanesPerRow == 0 && row < count) lengths[row] = sqrtf(norm);
}

// Rows of d coordinates, and their lengths.
struct Rows {
  const float* at;
  const float* lengths;
  int count;
};

struct alignas(16) Products {
  half of[kPerLane];
};

// The warp finds the nearest of the centres that its lanes mark in `candidates`.
__device__ int measure_candidates(const float* point, const float* centres, int d,
                                  unsigned candidates) {
  float least = INFINITY;
  int nearest = 0;
  for (unsigned lanes = __ballot_sync(kAllLanes, candidates != 0); lanes; lanes &= lanes - 1) {
    const int owner = __ffs(lanes) - 1;
    for (unsigned left = __shfl_sync(kAllLanes, candidates, owner); left; left &= left - 1) {
      const int c = owner * kPerLane + __ffs(left) - 1;
      float distance = 0;
      for (int j = threadIdx.x % kWarpSize; j < d; j += kWarpSize)
        distance += (point[j] - centres[c * d + j]) * (point[j] - centres[c * d + j]);
      distance = warp_sum(distance);
      if (distance < least) {
        least = distance;
        nearest = c;
      }
    }
  }
  return nearest;
}

// The nearest centre has the highest x.c - |c|^2 / 2. A candidate is one whose score may be as high
// as some other's surely is. A warp takes kRowsPerWarp points, and a lane kPerLane centres.
__global__ void __launch_bounds__(kBlockSize)
    pick_nearest(const Products* products, Rows points, Rows centres, int d, int* labels) {
  const int first = (blockIdx.x * kWarps + threadIdx.x / kWarpSize) * kRowsPerWarp;
  const int lane = threadIdx.x % kWarpSize;
  Products rows[kRowsPerWarp];
  float point_lengths[kRowsPerWarp];
  for (int r = 0; r < kRowsPerWarp; ++r) {
    const size_t i = min(first + r, points.count - 1);
    rows[r] = products[i * kWarpSize + lane];
    point_lengths[r] = points.lengths[i];
  }
  float errors[kPerLane], offsets[kPerLane];
  for (int p = 0, c = lane * kPerLane; p < kPerLane; ++p, ++c) {
    const float length = centres.lengths[min(c, centres.count - 1)];
    errors[p] = kError * length;
    offsets[p] = c < centres.count ? -length * length / 2 : -INFINITY;
  }
#pragma unroll
  for (int r = 0; r < kRowsPerWarp; ++r) {
    if (first + r >= points.count) return;
    float scores[kPerLane], surely = -INFINITY;
    for (int p = 0; p < kPerLane; ++p) {
      scores[p] = __half2float(rows[r].of[p]) + offsets[p];
      surely = fmaxf(surely, scores[p] - errors[p] * point_lengths[r]);
    }
    for (int offset = kWarpSize / 2; offset > 0; offset /= 2)
      surely = fmaxf(surely, __shfl_xor_sync(kAllLanes, surely, offset));
    unsigned candidates = 0;
    for (int p = 0; p < kPerLane; ++p)
      if (scores[p] + errors[p] * point_lengths[r] >= surely) candidates |= 1 << p;
    int nearest = lane * kPerLane + __ffs(candidates) - 1;
    if (__popc(__ballot_sync(kAllLanes, candidates != 0)) > 1 ||
        __any_sync(kAllLanes, candidates & (candidates - 1)))
      nearest = measure_candidates(points.at + size_t(first + r) * d, centres.at, d, candidates);
    if (candidates != 0 && nearest / kPerLane == lane) labels[first + r] = nearest;
  }
}

// A block groups its points by label. A warp then sums a cluster's in registers, two coordinates a
// lane.
__global__ void __launch_bounds__(kSortBlockSize, 2)
    sum_clusters(const float* points, const int* labels, int n, int d, double* sums, int* counts) {
  __shared__ int sizes[kCentres], ends[kCentres], order[kSorted], taken;
  const int first = blockIdx.x * kSorted, last = min(first + kSorted, n);
  if (threadIdx.x < kCentres) sizes[threadIdx.x] = 0;
  if (threadIdx.x == 0) taken = 0;
  __syncthreads();  // The counters are clear.
  for (int i = first + threadIdx.x; i < last; i += kSortBlockSize) atomicAdd(&sizes[labels[i]], 1);
  __syncthreads();  // The sizes are known.
  if (threadIdx.x < kCentres) ends[threadIdx.x] = atomicAdd(&taken, sizes[threadIdx.x]);
  __syncthreads();  // Each cluster has its stretch of the order, which is empty so far.
  for (int i = first + threadIdx.x; i < last; i += kSortBlockSize)
    order[atomicAdd(&ends[labels[i]], 1)] = i;
  __syncthreads();  // The order is whole.

  const int lane = threadIdx.x % kWarpSize;
  for (int c = threadIdx.x / kWarpSize; c < kCentres; c += kSortBlockSize / kWarpSize) {
    if (sizes[c] == 0) continue;
    if (lane == 0) atomicAdd(&counts[c], sizes[c]);
    for (int j = 2 * lane; j < d; j += 2 * kWarpSize) {
      double2 sum = {};
      for (int at = ends[c] - sizes[c]; at < ends[c]; at += kInFlight) {
        float2 pairs[kInFlight] = {};
        for (int b = 0; b < kInFlight; ++b)
          if (at + b < ends[c])
            pairs[b] = *reinterpret_cast<const float2*>(points + size_t(order[at + b]) * d + j);
        for (const float2 pair : pairs) sum = {sum.x + pair.x, sum.y + pair.y};
      }
      atomicAdd(&sums[c * d + j], sum.x);
      atomicAdd(&sums[c * d + j + 1], sum.y);
    }
  }
}

// A block a centre, a thread a coordinate.
__global__ void take_means(const double* sums, const int* counts, float tolerance, float* centres,
                           int* moved) {
  if (counts[blockIdx.x] == 0) return;
  const int slot = blockIdx.x * blockDim.x + threadIdx.x;
  const float mean = sums[slot] / counts[blockIdx.x];
  if (mean != centres[slot] && fabsf(mean - centres[slot]) >= tolerance) *moved = 1;
  centres[slot] = mean;
}

}  // namespace

int kmeans::cluster(const Problem& problem, float* host_centres, int* host_labels) {
  static cublasHandle_t handle = nullptr;  // Made once, as part of start-up.
  if (handle == nullptr) check_blas(cublasCreate(&handle));

  const int n = problem.n, d = problem.d, k = problem.k;
  if (k > kCentres || d % 2 != 0) {
    std::fprintf(stderr, "the peer needs an even d and at most %d centres\n", kCentres);
    std::exit(EXIT_FAILURE);
  }
  DeviceBuffer<float> points(problem.points, size_t(n) * d), centres(host_centres, k * d);
  DeviceBuffer<half> point_halves(points.size()), centre_halves(kCentres * d);
  DeviceBuffer<float> point_lengths(n), centre_lengths(k);
  DeviceBuffer<Products> products(size_t(n) * kWarpSize);
  DeviceBuffer<double> sums(k * d);
  DeviceBuffer<int> labels(n), counts(k), moved(1);
  centre_halves.clear();
  round_rows<<<blocks_for(n, kBlockSize / kLanesPerRow), kBlockSize>>>(
      points.data(), n, d, point_halves.data(), point_lengths.data());
  const float one = 1, zero = 0;
  int iterations = 0;
  for (int any_moved = 1; any_moved && iterations < problem.max_iterations; ++iterations) {
    sums.clear(), counts.clear(), moved.clear();
    round_rows<<<blocks_for(k, kBlockSize / kLanesPerRow), kBlockSize>>>(
        centres.data(), k, d, centre_halves.data(), centre_lengths.data());
    check_blas(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, kCentres, n, d, &one,
                            centre_halves.data(), CUDA_R_16F, d, point_halves.data(), CUDA_R_16F, d,
                            &zero, products.data(), CUDA_R_16F, kCentres, CUBLAS_COMPUTE_32F,
                            CUBLAS_GEMM_DEFAULT));
    pick_nearest<<<blocks_for(n, kWarps * kRowsPerWarp), kBlockSize>>>(
        products.data(), {points.data(), point_lengths.data(), n},
        {centres.data(), centre_lengths.data(), k}, d, labels.data());
    sum_clusters<<<blocks_for(n, kSorted), kSortBlockSize>>>(points.data(), labels.data(), n, d,
                                                             sums.data(), counts.data());
    take_means<<<k, d>>>(sums.data(), counts.data(), problem.tolerance, centres.data(),
                         moved.data());
    check(cudaGetLastError());
    moved.download(&any_moved);
  }
  centres.download(host_centres);
  labels.download(host_labels);
  return iterations;
}
