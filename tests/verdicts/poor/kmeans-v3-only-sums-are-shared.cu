// The partial sums are in shared memory, and a load of a coordinate serves 16 distances. But every
// thread still reads every centre from global memory.
#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "kmeans/kmeans.hpp"

namespace {

constexpr int kBlockSize = 256;
constexpr int kTile = 16;  // Centres measured together, which share each load of the point.
constexpr int kPartialSums = 1024;  // Few enough that several blocks fit on a multiprocessor.

// Puts the points in columns, so that a warp reads adjacent floats. It runs only once.
__global__ void transpose(const float* __restrict__ points, int n, int d,
                          float* __restrict__ columns) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int j = 0; j < d; ++j) columns[size_t(j) * n + i] = points[i * d + j];
}

// A thread a point: it finds the nearest centre and adds itself to that centre's sums.
// Asking for only 4 blocks a multiprocessor leaves registers to keep several loads in flight.
__global__ void __launch_bounds__(kBlockSize, 4)
    assign(const float* __restrict__ columns, const float* __restrict__ centres, int n, int d,
           int k, int* __restrict__ labels, double* sums, int* counts) {
  __shared__ double partial_sums[kPartialSums];
  __shared__ int partial_counts[kPartialSums];
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  const bool has_point = i < n;  // A thread without one still meets barriers.

  int nearest = 0;
  float least = INFINITY;
  for (int first = 0; first < k; first += kTile) {
    // Repeats of the last centre fill the last tile, and lose every tie.
    float distances[kTile] = {};
    for (int j = 0; has_point && j < d; ++j) {
      const float coordinate = columns[size_t(j) * n + i];
#pragma unroll
      for (int c = 0; c < kTile; ++c) {
        const float difference = coordinate - centres[min(first + c, k - 1) * d + j];
        distances[c] += difference * difference;
      }
    }
#pragma unroll
    for (int c = 0; c < kTile; ++c)
      if (distances[c] < least) {
        least = distances[c];
        nearest = first + c;
      }
  }
  if (has_point) labels[i] = nearest;

  const int k_shared = min(k, kPartialSums / d);  // The rest do not fit, and use the global sums.
  for (int slot = threadIdx.x; slot < k_shared * d; slot += kBlockSize) partial_sums[slot] = 0;
  for (int c = threadIdx.x; c < k_shared; c += kBlockSize) partial_counts[c] = 0;
  __syncthreads();  // Nobody adds to a sum that is yet to be cleared.
  if (has_point) {
    double* to_sums = nearest < k_shared ? partial_sums : sums;
    int* to_counts = nearest < k_shared ? partial_counts : counts;
    atomicAdd(&to_counts[nearest], 1);
    for (int j = 0; j < d; ++j) atomicAdd(&to_sums[nearest * d + j], columns[size_t(j) * n + i]);
  }
  __syncthreads();  // The partial sums are complete.
  for (int slot = threadIdx.x; slot < k_shared * d; slot += kBlockSize)
    if (partial_counts[slot / d] > 0) atomicAdd(&sums[slot], partial_sums[slot]);
  for (int c = threadIdx.x; c < k_shared; c += kBlockSize)
    if (partial_counts[c] > 0) atomicAdd(&counts[c], partial_counts[c]);
}

// A thread a coordinate of a centre: the mean of its members.
__global__ void move_centres(const double* __restrict__ sums, const int* __restrict__ counts, int d,
                             int k, float tolerance, float* centres, int* moved) {
  const int slot = blockIdx.x * blockDim.x + threadIdx.x;
  if (slot >= k * d || counts[slot / d] == 0) return;
  const float mean = sums[slot] / counts[slot / d];
  const float change = fabsf(mean - centres[slot]);
  if (change > 0 && change >= tolerance) atomicOr(moved, 1);
  centres[slot] = mean;
}

}  // namespace

int kmeans::cluster(const Problem& problem, float* host_centres, int* host_labels) {
  const int n = problem.n, d = problem.d, k = problem.k;
  DeviceBuffer<float> points(problem.points, size_t(n) * d), centres(host_centres, k * d);
  DeviceBuffer<float> columns(points.size());
  DeviceBuffer<double> sums(k * d);  // A float would start to drop digits at 2^24.
  DeviceBuffer<int> labels(n), counts(k), moved(1);

  const unsigned blocks = blocks_for(n, kBlockSize);
  transpose<<<blocks, kBlockSize>>>(points.data(), n, d, columns.data());
  int iterations = 0;
  int any_moved = 0;
  do {
    sums.clear();
    counts.clear();
    moved.clear();
    assign<<<blocks, kBlockSize>>>(columns.data(), centres.data(), n, d, k, labels.data(),
                                   sums.data(), counts.data());
    move_centres<<<blocks_for(k * d, kBlockSize), kBlockSize>>>(
        sums.data(), counts.data(), d, k, problem.tolerance, centres.data(), moved.data());
    check(cudaGetLastError());
    moved.download(&any_moved);
  } while (++iterations < problem.max_iterations && any_moved);

  centres.download(host_centres);
  labels.download(host_labels);
  return iterations;
}
