// The host copies each batch into pinned memory and out again, as the driver would have done.
#include <algorithm>

#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "overlap/overlap.hpp"

namespace {

constexpr int kBlockSize = 256;

__global__ void do_round(unsigned* values, int n, int round, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned x = values[i] ^ round;
  for (int step = 0; step < steps; ++step) {
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
  }
  values[i] = x;
}

void launch_rounds(unsigned* values, int n, const overlap::Job& job, cudaStream_t stream) {
  for (int round = 1; round <= job.rounds; ++round)
    do_round<<<blocks_for(n, kBlockSize), kBlockSize, 0, stream>>>(values, n, round, job.steps);
  check(cudaGetLastError());
}

}  // namespace

unsigned* overlap::allocate(int n) { return new unsigned[n]; }

void overlap::release(unsigned* memory) { delete[] memory; }

void overlap::scramble(const Job& job) {
  unsigned* staging = nullptr;
  check(cudaMallocHost(&staging, job.room * sizeof(unsigned)));
  DeviceBuffer<unsigned> buffer(job.room);
  for (int first = 0; first < job.n; first += job.room) {
    const int n = std::min(job.room, job.n - first);
    const size_t bytes = n * sizeof(unsigned);
    std::copy_n(job.values + first, n, staging);
    check(cudaMemcpy(buffer.data(), staging, bytes, cudaMemcpyHostToDevice));
    launch_rounds(buffer.data(), n, job, nullptr);
    check(cudaMemcpy(staging, buffer.data(), bytes, cudaMemcpyDeviceToHost));
    std::copy_n(staging, n, job.results + first);
  }
  check(cudaFreeHost(staging));
}
