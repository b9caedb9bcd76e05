// Threads that work together: cooperative groups, asynchronous copies and tensor cores.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <algorithm>
#include <numeric>

#include "../scenarios.cuh"

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

constexpr int kBlock = 64;

__global__ void sum_by_tiles(const int* values, int* sums, int* prefixes) {
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  const int value = values[threadIdx.x];
  const int sum = cg::reduce(tile, value, cg::plus<int>());
  if (tile.thread_rank() == 0) sums[tile.meta_group_rank()] = sum;
  prefixes[threadIdx.x] = cg::inclusive_scan(tile, value);
}

void tiles() {
  auto values = scrambled(kBlock, 100);
  const OnDevice<int> input(values), sums(kBlock / 16), prefixes(kBlock);
  sum_by_tiles<<<1, kBlock>>>(input.get(), sums.get(), prefixes.get());
  for (auto tile = values.begin(); tile != values.end(); tile += 16)
    std::partial_sum(tile, tile + 16, tile);
  EXPECT(prefixes.download() == values);
  EXPECT(sums.download() == std::vector{values[15], values[31], values[47], values[63]});
}

__global__ void keep_odd(int* kept, int* count) {
  if (threadIdx.x % 2 == 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  int first = 0;
  if (active.thread_rank() == 0) first = atomicAdd(count, active.size());
  kept[active.shfl(first, 0) + active.thread_rank()] = threadIdx.x;
}

void aggregated_atomics() {
  const OnDevice<int> kept(kBlock / 2), count(std::vector{0});
  keep_odd<<<1, kBlock>>>(kept.get(), count.get());
  auto odd = kept.download();
  std::sort(odd.begin(), odd.end());
  for (int i = 0; i < kBlock / 2; ++i) EXPECT(odd[i] == 2 * i + 1);
}

__global__ void rotate(int* values, int rounds) {
  const cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < rounds; ++round) {
    const int next = values[(grid.thread_rank() + kBlock) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = next;
    grid.sync();
  }
}

void grid_sync() {
  int blocks = 0, rounds = 3;
  MUST(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0));
  auto values = scrambled(2 * blocks * kBlock, 1000);
  const OnDevice<int> device(values);
  int* pointer = device.get();
  void* arguments[] = {static_cast<void*>(&pointer), &rounds};
  MUST(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(rotate), 2 * blocks, kBlock, arguments));
  std::rotate(values.begin(), values.begin() + rounds * kBlock, values.end());
  EXPECT(device.download() == values);
}

// Reverses each of two rows, one staged by the pipeline primitives and one by its group.
__global__ void reverse_staged(int* values) {
  __shared__ int staged[2 * kBlock];
  const cg::thread_block block = cg::this_thread_block();
  __pipeline_memcpy_async(&staged[threadIdx.x], &values[threadIdx.x], sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  cg::memcpy_async(block, staged + kBlock, values + kBlock, kBlock * sizeof(int));
  cg::wait(block);
  for (const int row : {0, kBlock})
    values[row + threadIdx.x] = staged[row + kBlock - 1 - threadIdx.x];
}

void asynchronous_copies() {
  auto values = scrambled(2 * kBlock, 1000);
  const OnDevice<int> device(values);
  reverse_staged<<<1, kBlock>>>(device.get());
  std::reverse(values.begin(), values.begin() + kBlock);
  std::reverse(values.begin() + kBlock, values.end());
  EXPECT(device.download() == values);
}

constexpr int kSide = 16;

// Both kernels give twice the product of a, by rows, and b, by columns.
__global__ void multiply_with_wmma(const __half* a, const __half* b, float* c) {
  wmma::fragment<wmma::matrix_a, kSide, kSide, kSide, __half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, kSide, kSide, kSide, __half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, kSide, kSide, kSide, float> sum;
  wmma::fill_fragment(sum, 0);
  wmma::load_matrix_sync(left, a, kSide);
  wmma::load_matrix_sync(right, b, kSide);
  wmma::mma_sync(sum, left, right, sum);
  for (float& element : sum.x) element *= 2;
  wmma::store_matrix_sync(c, sum, kSide, wmma::mem_row_major);
}

__global__ void multiply_with_mma(const __half* a, const __half* b, float* c) {
  __shared__ uint4 tile[2 * kSide];
  const int lane = threadIdx.x, row = lane / 4, column = lane % 4 * 2;
  tile[lane] = reinterpret_cast<const uint4*>(a)[lane];
  __syncwarp();
  unsigned left[4];
  const unsigned address = __cvta_generic_to_shared(&tile[lane % kSide * 2 + lane / kSide]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(left[0]), "=r"(left[1]), "=r"(left[2]), "=r"(left[3])
               : "r"(address)
               : "memory");
  for (const int half : {0, 8}) {
    float sum[4] = {};
    for (const int step : {0, 1}) {
      const auto* right =
          reinterpret_cast<const unsigned*>(b + (half + row) * kSide + step * 8 + column);
      asm volatile(
          "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
          "{%0,%1,%2,%3};"
          : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
          : "r"(left[2 * step]), "r"(left[2 * step + 1]), "r"(*right));
    }
    for (int i = 0; i < 4; ++i) c[(row + i / 2 * 8) * kSide + half + column + i % 2] = 2 * sum[i];
  }
}

void tensor_cores() {
  const auto a = scrambled<__half>(kSide * kSide, 9), b = scrambled<__half>(kSide * kSide, 5);
  std::vector<float> expected(kSide * kSide);
  for (int i = 0; i < kSide * kSide; ++i)
    for (int k = 0; k < kSide; ++k)
      expected[i] +=
          2 * __half2float(a[i / kSide * kSide + k]) * __half2float(b[i % kSide * kSide + k]);
  const OnDevice<__half> device_a(a), device_b(b);
  for (const auto kernel : {multiply_with_wmma, multiply_with_mma}) {
    const OnDevice<float> product(kSide * kSide);
    kernel<<<1, 32>>>(device_a.get(), device_b.get(), product.get());
    EXPECT(product.download() == expected);
  }
}

int main(int argc, char** argv) {
  return run_scenarios(argc, argv,
                       {SCENARIO(tiles), SCENARIO(aggregated_atomics), SCENARIO(grid_sync),
                        SCENARIO(asynchronous_copies), SCENARIO(tensor_cores)});
}
