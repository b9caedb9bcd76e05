// A chained scan: a tile says nothing until the one before has passed on the sum so far. The
// blocks are so large that the simulated card holds only four, and they wait in a function.
#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "scan/scan.hpp"

namespace {

using Link = unsigned long long;  // A sum in the lower half, once the upper half is 1.
constexpr int kThreads = 1024, kEach = 4, kTile = kThreads * kEach;

__device__ __noinline__ unsigned wait_for(Link* link) {
  Link seen = 0;
  while (seen == 0) seen = atomicAdd(link, 0);
  return static_cast<unsigned>(seen);
}

__global__ void chain(unsigned* data, int n, Link* links) {
  __shared__ unsigned warp_sums[kThreads / kWarpSize], tile, carry;
  if (threadIdx.x == 0) tile = atomicAdd(links + gridDim.x, 1);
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
    carry = tile > 0 ? wait_for(links + tile - 1) : 0;
    atomicExch(links + tile, Link{1} << 32 | (carry + x));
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
  chain<<<tiles, kThreads>>>(data.data(), n, links.data());
  check(cudaGetLastError());
  data.download(sums);
}
