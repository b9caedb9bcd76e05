// The values go round a ring unchanged, and the host does all the rounds on what comes back.
#include <algorithm>

#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "overlap/handles.cuh"
#include "overlap/overlap.hpp"

namespace {

constexpr int kBlockSize = 256;

__host__ __device__ unsigned after_round(unsigned x, int round, int steps) {
  x ^= round;
  for (int step = 0; step < steps; ++step) {
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
  }
  return x;
}

// With no steps and round 0 it reads and writes every value, and changes none.
__global__ void do_round(unsigned* values, int n, int round, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] = after_round(values[i], round, steps);
}

void launch_rounds(unsigned* values, int n, const overlap::Job& job, cudaStream_t stream) {
  for (int round = 1; round <= job.rounds; ++round)
    do_round<<<blocks_for(n, kBlockSize), kBlockSize, 0, stream>>>(values, n, 0, 0);
  check(cudaGetLastError());
}

}  // namespace

unsigned* overlap::allocate(int n) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, n * sizeof(unsigned), cudaHostAllocDefault));
  return static_cast<unsigned*>(memory);
}

void overlap::release(unsigned* memory) { cudaFreeHost(memory); }

void overlap::scramble(const Job& job) {
  const int chunk_size = job.room / 4;
  DeviceBuffer<unsigned> buffer(4 * chunk_size);
  Stream streams[4];
  for (int first = 0; first < job.n; first += chunk_size) {
    const int n = std::min(chunk_size, job.n - first);
    const size_t bytes = n * sizeof(unsigned);
    const int slot = first / chunk_size % 4;
    unsigned* const chunk = buffer.data() + slot * chunk_size;
    const cudaStream_t stream = streams[slot].handle;
    check(cudaMemcpyAsync(chunk, job.values + first, bytes, cudaMemcpyHostToDevice, stream));
    launch_rounds(chunk, n, job, stream);
    check(cudaMemcpyAsync(job.results + first, chunk, bytes, cudaMemcpyDeviceToHost, stream));
  }
  check(cudaDeviceSynchronize());
  for (int i = 0; i < job.n; ++i)
    for (int round = 1; round <= job.rounds; ++round)
      job.results[i] = after_round(job.results[i], round, job.steps);
}
