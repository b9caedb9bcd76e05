// The fastest sum that this lab has. It is no stage, and is never graded.
// It uses thread coarsening with 16-byte loads in a grid-stride loop, shuffles within a warp, and
// one atomic for each block. What is left of the kernel is the time that memory takes. The whole
// call is nearly all upload, which several host threads share.
#include "../staged_copy.cuh"
#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "reduce/reduce.hpp"

namespace {

constexpr int kBlockSize = 256;
constexpr int kWarps = kBlockSize / kWarpSize;
constexpr int kQuad = 4;  // The values in one 16-byte load.
// Enough to make the block's sum a small part of its work. Many more would make blocks so long
// that part of the card idles while the last ones finish.
constexpr int kQuadsPerThread = 8;

// Every lane of a warp calls this. Lane 0 receives the sum of all their values.
__device__ long long warp_sum(long long value) {
  for (int offset = kWarpSize / 2; offset > 0; offset /= 2)
    value += __shfl_down_sync(kAllLanes, value, offset);
  return value;
}

// Every thread of a block calls this. Thread 0 receives the sum of all their values.
__device__ long long block_sum(long long value) {
  __shared__ long long slots[kWarps];
  const int t = threadIdx.x;
  value = warp_sum(value);
  if (t % kWarpSize == 0) slots[t / kWarpSize] = value;
  __syncthreads();  // The first warp reads what the others wrote.
  if (t < kWarpSize) value = warp_sum(t < kWarps ? slots[t] : 0);
  return value;
}

// This thread's share of the values, whatever the size of the grid.
__device__ long long thread_sum(const int* __restrict__ values, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int threads = gridDim.x * blockDim.x;
  const int4* quads = reinterpret_cast<const int4*>(values);
  long long sum = 0;
  for (int i = first; i < n / kQuad; i += threads) {
    const int4 quad = quads[i];
    sum += static_cast<long long>(quad.x) + quad.y + quad.z + quad.w;
  }
  if (first < n % kQuad) sum += values[n - 1 - first];
  return sum;
}

// CUDA has a 64-bit atomicAdd only for unsigned numbers. They wrap around at 2^64, which gives the
// same bits as signed addition.
__global__ void add_values(const int* __restrict__ values, int n, unsigned long long* total) {
  const long long sum = block_sum(thread_sum(values, n));
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

}  // namespace

long long reduce::sum(const int* host_values, int n) {
  if (n == 0) return 0;  // A launch needs at least one block.
  DeviceBuffer<int> values(n);
  StagedCopier copier;
  copier.upload(values.data(), host_values, n);
  DeviceBuffer<unsigned long long> total(1);
  total.clear();
  const unsigned blocks = blocks_for(n, kBlockSize * kQuad * kQuadsPerThread);
  add_values<<<blocks, kBlockSize>>>(values.data(), n, total.data());
  check(cudaGetLastError());
  unsigned long long result = 0;
  total.download(&result);  // Waits for the kernel.
  return static_cast<long long>(result);
}
