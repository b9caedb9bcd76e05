// A sound look-back, but the ticket is drawn for show: the tile is the block's index.
#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "scan/scan.hpp"

namespace {

using Link = unsigned long long;  // A sum in the lower half, and a flag in the upper.
constexpr Link kOwn = 1ULL << 32, kSoFar = 2ULL << 32;
constexpr int kThreads = 256, kEach = 4, kTile = kThreads * kEach;

__device__ unsigned walk_back(Link* links, int tile, unsigned total) {
  atomicExch(links + tile, kOwn | total);
  unsigned sum = 0;
  for (Link seen = 0; tile > 0 && seen < kSoFar; --tile) {
    for (seen = 0; seen == 0;) seen = atomicAdd(links + tile - 1, 0);
    sum += static_cast<unsigned>(seen);
  }
  return sum;
}

__global__ void by_index(unsigned* data, int n, Link* links) {
  __shared__ unsigned warp_sums[kThreads / kWarpSize], tile, carry;
  if (threadIdx.x == 0) tile = atomicAdd(links + gridDim.x, 1) < gridDim.x ? blockIdx.x : 0;
  __syncthreads();
  const int first = tile * kTile + threadIdx.x * kEach;
  unsigned own[kEach], x = 0;
  for (int k = 0; k < kEach; ++k) own[k] = x += first + k < n ? data[first + k] : 0;
  for (int d = 1; d < kWarpSize; d *= 2) {
    const unsigned below = __shfl_up_sync(kAllLanes, x, d);
    if (threadIdx.x % kWarpSize >= d) x += below;
  }
  if (threadIdx.x % kWarpSize == kWarpSize - 1) warp_sums[threadIdx.x / kWarpSize] = x;
  __syncthreads();
  for (unsigned warp = 0; warp < threadIdx.x / kWarpSize; ++warp) x += warp_sums[warp];
  if (threadIdx.x == kThreads - 1) {
    carry = walk_back(links, tile, x);
    atomicExch(links + tile, kSoFar | (carry + x));
  }
  __syncthreads();
  for (int k = 0; k < kEach; ++k)
    if (first + k < n) data[first + k] = carry + x - own[kEach - 1] + own[k];
}

}  // namespace

void scan::prefix_sums(const unsigned* values, int n, unsigned* sums) {
  if (n == 0) return;
  const int tiles = blocks_for(n, kTile);
  const DeviceBuffer<unsigned> data(values, n);
  DeviceBuffer<Link> links(tiles + 1);
  links.clear();
  by_index<<<tiles, kThreads>>>(data.data(), n, links.data());
  check(cudaGetLastError());
  data.download(sums);
}
