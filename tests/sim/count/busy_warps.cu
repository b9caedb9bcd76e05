// Equal pieces of work, handed to 64 blocks of 4 warps in different ways.
#include <cstdio>
#include <initializer_list>

constexpr int kBlocks = 64, kThreads = 128, kPieces = 256;

struct Queue {
  int next;
  unsigned results[kPieces][kThreads];
};

__device__ void work_on(Queue* queue, int piece) {
  unsigned x = piece + threadIdx.x;
#pragma unroll 1
  for (int turn = 0; turn < 100; ++turn) x = x * x + 1;
  queue->results[piece][threadIdx.x] = x;
}

__device__ void drain(Queue* queue, int pieces) {
  __shared__ int ticket;
  for (;;) {
    if (threadIdx.x == 0) ticket = atomicAdd(&queue->next, 1);
    __syncthreads();
    if (ticket >= pieces) return;
    work_on(queue, ticket);
    __syncthreads();
  }
}

extern "C" {

__global__ void by_index(Queue* queue) { work_on(queue, blockIdx.x); }

__global__ void blocks_draw(Queue* queue) { drain(queue, kPieces); }

__global__ void warps_draw(Queue* queue) {
  for (;;) {
    const int drawn = threadIdx.x % warpSize == 0 ? atomicAdd(&queue->next, 1) : 0;
    const int ticket = __shfl_sync(~0u, drawn, 0);
    if (ticket >= kPieces) return;
    work_on(queue, ticket);
  }
}

__global__ void two_pieces(Queue* queue) { drain(queue, 2); }

__global__ void one_block_draws(Queue* queue) {
  if (blockIdx.x == 0) drain(queue, kPieces);
}

}  // extern "C"

int main() {
  Queue* queue = nullptr;
  cudaMalloc(&queue, sizeof(Queue));
  for (const auto kernel : {by_index, blocks_draw, warps_draw, two_pieces, one_block_draws}) {
    cudaMemset(queue, 0, sizeof(Queue));
    kernel<<<kBlocks, kThreads>>>(queue);
  }
  std::puts(cudaFree(queue) == cudaSuccess ? "ok" : "wrong");
}
