// The card's worth of blocks draw tickets until none is left, and every thread of a block looks at
// one earlier tile.
#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "scan/scan.hpp"

namespace {

using Word = unsigned long long;
constexpr Word kOwn = 1ULL << 32, kSoFar = 2ULL << 32;
constexpr int kThreads = 256, kEach = 4, kTile = kThreads * kEach;

// Every thread calls this. `nearest` and `carry` are shared.
__device__ void add_earlier_tiles(const volatile Word* words, int tile, int& nearest,
                                  unsigned& carry) {
  for (int end = tile; end > 0 && nearest < 0; end -= kThreads) {
    const int other = end - 1 - static_cast<int>(threadIdx.x);
    Word word = 0;
    while (word == 0) word = words[max(other, 0)];
    __syncthreads();
    if (word >= kSoFar && other >= 0) atomicMax(&nearest, other);
    __syncthreads();
    if (other >= max(nearest, 0)) atomicAdd(&carry, static_cast<unsigned>(word));
  }
}

__global__ void take_tiles(unsigned* data, int n, Word* words, int* counter) {
  __shared__ unsigned warp_sums[kThreads / kWarpSize], carry;
  __shared__ int ticket, nearest;
  for (;;) {
    if (threadIdx.x == 0) ticket = atomicAdd(counter, 1);
    __syncthreads();
    const int tile = ticket;
    if (tile * kTile >= n) return;
    const int first = tile * kTile + threadIdx.x * kEach;
    unsigned own[kEach], x = 0;
    for (int k = 0; k < kEach; ++k) own[k] = x += first + k < n ? data[first + k] : 0;
    for (int d = 1; d < kWarpSize; d *= 2) {
      const unsigned below = __shfl_up_sync(kAllLanes, x, d);
      if (threadIdx.x % kWarpSize >= d) x += below;
    }
    if (threadIdx.x % kWarpSize == kWarpSize - 1) warp_sums[threadIdx.x / kWarpSize] = x;
    if (threadIdx.x == 0) carry = 0, nearest = -1;
    __syncthreads();
    for (unsigned warp = 0; warp < threadIdx.x / kWarpSize; ++warp) x += warp_sums[warp];
    if (threadIdx.x == kThreads - 1) atomicExch(words + tile, kOwn | x);
    add_earlier_tiles(words, tile, nearest, carry);
    __syncthreads();
    if (threadIdx.x == kThreads - 1) atomicExch(words + tile, kSoFar | (carry + x));
    for (int k = 0; k < kEach; ++k)
      if (first + k < n) data[first + k] = carry + x - own[kEach - 1] + own[k];
  }
}

}  // namespace

void scan::prefix_sums(const unsigned* values, int n, unsigned* sums) {
  if (n == 0) return;
  int multiprocessors = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const DeviceBuffer<unsigned> data(values, n);
  DeviceBuffer<Word> words(blocks_for(n, kTile));
  DeviceBuffer<int> counter(1);
  words.clear();
  counter.clear();
  take_tiles<<<8 * multiprocessors, kThreads>>>(data.data(), n, words.data(), counter.data());
  check(cudaGetLastError());
  data.download(sums);
}
