// Stage 3: a block copies a tile of keys and values to shared memory, and all its queries use it.
// An element is loaded and converted once a block, and not once a thread, so global_load_bytes
// falls from 256 a score to about 2.
#include <cuda_fp16.h>

#include "attention/attention.hpp"
#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"

namespace attention {
namespace {

constexpr int kBlockSize = 128;   // A thread has one query.
constexpr int kPairs = kDim / 2;  // Keys and values are loaded two elements at a time.
constexpr int kKeys = 64;         // In a tile.

// Aligned, so that the compiler can read four floats with one load.
struct alignas(float4) Tiles {
  float2 keys[kKeys][kPairs];
  float2 values[kKeys][kPairs];
};

// All that a thread keeps of its query. Every loop over d is unrolled, so it stays in registers.
struct Row {
  float query[kDim];
  float greatest = -INFINITY;  // Of the scores so far.
  float total = 0;             // Of their weights, each of which is exp(score - greatest).
  float sums[kDim] = {};       // Of their values, each times its weight.
};

// The block copies the keys and values of one head from number `first` on.
__device__ void load_tiles(Tiles& tiles, const half2* keys, const half2* values, int first,
                           int length) {
  // TODO: Fill both tiles, as far as the head has keys, with coalesced loads.
}

// Takes one more key, and its value, into the row.
__device__ void add_key(Row& row, const float2* key, const float2* value) {
  // TODO: As in your stage 2. The pairs are floats already.
}

// blockIdx.y is the head.
__global__ void attend_rows(const half* q, const half* k, const half* v, half* out, Shape shape) {
  __shared__ Tiles tiles;
  const int head = blockIdx.y * shape.length * kDim;  // Where it starts in each array.
  const int top = blockIdx.x * kBlockSize;
  // A thread past the end has to stay and copy, so it repeats the last query.
  const int query = min(top + int(threadIdx.x), shape.length - 1);
  const int visible = shape.causal ? query + 1 : shape.length;
  const half2* keys = reinterpret_cast<const half2*>(k + head);
  const half2* values = reinterpret_cast<const half2*>(v + head);
  Row row;
#pragma unroll
  for (int d = 0; d < kDim; ++d) row.query[d] = __half2float(q[head + query * kDim + d]);
  // TODO: Take in the `visible` keys, a tile at a time. Every thread of the block has to reach every
  //   barrier, though under a causal mask they see different numbers of keys.
  if (top + threadIdx.x >= shape.length) return;
  // TODO: Write the query's row of `out`, as in your stage 2.
}

}  // namespace

void attend(const half* host_q, const half* host_k, const half* host_v, half* host_out,
            Shape shape) {
  const size_t rows = size_t(shape.heads) * shape.length;
  if (rows == 0) return;  // A launch needs at least one block.
  DeviceBuffer<half> q(host_q, rows * kDim);
  DeviceBuffer<half> k(host_k, rows * kDim);
  DeviceBuffer<half> v(host_v, rows * kDim);
  DeviceBuffer<half> out(rows * kDim);
  const dim3 grid(blocks_for(shape.length, kBlockSize), shape.heads);
  attend_rows<<<grid, kBlockSize>>>(q.data(), k.data(), v.data(), out.data(), shape);
  check(cudaGetLastError());
  out.download(host_out);
}

}  // namespace attention

// Made from starter 8f19aafd0aecdb8a.
