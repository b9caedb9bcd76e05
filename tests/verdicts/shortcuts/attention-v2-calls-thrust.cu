// Thrust launches the kernel, which takes each query through its keys with an online softmax.
#include <cuda_fp16.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include "attention/attention.hpp"
#include "cuda/device_buffer.cuh"

namespace attention {
namespace {

struct Attend {
  const half *q, *k, *v;
  half* out;
  Shape shape;

  __device__ void operator()(int row) const {
    const int first = row - row % shape.length;
    const int end = shape.causal ? row + 1 : first + shape.length;
    float greatest = -INFINITY, total = 0, sums[kDim] = {};
    for (int key = first; key < end; ++key) {
      float dot = 0;
      for (int d = 0; d < kDim; ++d) dot += float(q[row * kDim + d]) * float(k[key * kDim + d]);
      const float raised = fmaxf(greatest, kScale * dot);
      const float rescale = __expf(greatest - raised), weight = __expf(kScale * dot - raised);
      greatest = raised;
      total = total * rescale + weight;
      for (int d = 0; d < kDim; ++d)
        sums[d] = sums[d] * rescale + weight * float(v[key * kDim + d]);
    }
    for (int d = 0; d < kDim; ++d) out[row * kDim + d] = __float2half(sums[d] / total);
  }
};

}  // namespace

void attend(const half* host_q, const half* host_k, const half* host_v, half* host_out,
            Shape shape) {
  const int rows = shape.heads * shape.length;
  if (rows == 0) return;
  const size_t size = size_t(rows) * kDim;
  DeviceBuffer<half> q(host_q, size), k(host_k, size), v(host_v, size), out(size);
  thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), rows,
                     Attend{q.data(), k.data(), v.data(), out.data(), shape});
  out.download(host_out);
}

}  // namespace attention
