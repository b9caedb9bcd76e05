// The arrays are pinned and unpinned in every call, while the clock runs.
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
  if (job.n == 0) return;
  unsigned* const arrays[] = {const_cast<unsigned*>(job.values), job.results};
  for (unsigned* array : arrays)
    check(cudaHostRegister(array, job.n * sizeof(unsigned), cudaHostRegisterDefault));
  DeviceBuffer<unsigned> buffer(job.room);
  for (int first = 0; first < job.n; first += job.room) {
    const int n = std::min(job.room, job.n - first);
    const size_t bytes = n * sizeof(unsigned);
    check(cudaMemcpy(buffer.data(), job.values + first, bytes, cudaMemcpyHostToDevice));
    launch_rounds(buffer.data(), n, job, nullptr);
    check(cudaMemcpy(job.results + first, buffer.data(), bytes, cudaMemcpyDeviceToHost));
  }
  for (unsigned* array : arrays) check(cudaHostUnregister(array));
}
