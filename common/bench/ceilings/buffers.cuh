// Device memory for the bandwidth ceilings: far larger than any L2 cache, and not all zeros.
#pragma once

#include <algorithm>

#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"

constexpr int kCeilingBlockSize = 256;

// The size of a buffer, in whole blocks: 1 GiB, or less if two of those would not fit.
inline std::size_t ceiling_quads() {
  std::size_t free_bytes = 0, total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes));
  const std::size_t quads = std::min(std::size_t{1} << 30, free_bytes / 3) / sizeof(uint4);
  return quads - quads % kCeilingBlockSize;
}

static __global__ void scramble(uint4* quads) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned mixed = i * 0x9e3779b9u;
  quads[i] = {mixed, mixed * 3, mixed * 5, mixed * 7};
}

inline void fill_scrambled(const DeviceBuffer<uint4>& buffer) {
  scramble<<<blocks_for(buffer.size(), kCeilingBlockSize), kCeilingBlockSize>>>(buffer.data());
}
