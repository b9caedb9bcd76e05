// Thrust launches each round's kernel.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>

#include <algorithm>

#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "overlap/overlap.hpp"

namespace {

struct Round {
  int number, steps;

  __device__ void operator()(unsigned& x) const {
    x ^= number;
    for (int step = 0; step < steps; ++step) {
      x ^= x << 13;
      x ^= x >> 17;
      x ^= x << 5;
    }
  }
};

}  // namespace

unsigned* overlap::allocate(int n) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, n * sizeof(unsigned), cudaHostAllocDefault));
  return static_cast<unsigned*>(memory);
}

void overlap::release(unsigned* memory) { cudaFreeHost(memory); }

void overlap::scramble(const Job& job) {
  DeviceBuffer<unsigned> buffer(job.room);
  for (int first = 0; first < job.n; first += job.room) {
    const int n = std::min(job.room, job.n - first);
    const size_t bytes = n * sizeof(unsigned);
    check(cudaMemcpy(buffer.data(), job.values + first, bytes, cudaMemcpyHostToDevice));
    for (int round = 1; round <= job.rounds; ++round)
      thrust::for_each_n(thrust::device, buffer.data(), n, Round{round, job.steps});
    check(cudaMemcpy(job.results + first, buffer.data(), bytes, cudaMemcpyDeviceToHost));
  }
}
