// Eight blocks each add one to a running sum, and pass it on in different ways.
#include <cstdio>
#include <initializer_list>

constexpr int kBlocks = 8;
constexpr unsigned kOwn = 1 << 8, kSoFar = 2 << 8, kSum = 0xff;  // A word has one flag, and a sum.

struct Board {
  unsigned words[kBlocks];
  unsigned sums[kBlocks];
  unsigned tickets;
};

// Gives thread 0 a ticket, and lets every other block draw one before it goes on.
__device__ int draw(Board* board) {
  const int ticket = threadIdx.x == 0 ? atomicAdd(&board->tickets, 1) : -1;
  for (int turn = 0; turn < 3; ++turn) __syncthreads();
  return ticket;
}

__device__ unsigned wait_for(unsigned* word, unsigned flags) {
  unsigned seen = 0;
  while ((seen & flags) == 0) seen = atomicOr(word, 0);
  return seen;
}

// `enough` has the flags with which a block is content.
__device__ void pass_on(Board* board, int ticket, bool tells_own, unsigned enough,
                        bool tells_so_far) {
  if (ticket < 0) return;
  if (tells_own) atomicExch(&board->words[ticket], kOwn | 1);
  unsigned sum = 1, seen = 0;
  for (int other = ticket - 1; other >= 0 && (seen & kSoFar) == 0; --other) {
    seen = wait_for(&board->words[other], enough);
    sum += seen & kSum;
  }
  if (tells_so_far) atomicExch(&board->words[ticket], kSoFar | sum);
  board->sums[ticket] = sum;
}

__device__ __noinline__ void chain_on(Board* board) {
  pass_on(board, draw(board), false, kSoFar, true);
}
__device__ void (*chain_pointer)(Board*) = chain_on;

extern "C" {

__global__ void chain_in_a_function(Board* board) { chain_on(board); }

__global__ void chain_through_a_pointer(Board* board) { chain_pointer(board); }

__global__ void look_back_by_index(Board* board) {
  pass_on(board, draw(board) < 0 ? -1 : blockIdx.x, true, kOwn | kSoFar, true);
}

// Each block loads a word of its own, and one that they all load.
__global__ void load_two_words(Board* board) {
  const volatile unsigned* words = board->words;
  const volatile unsigned& common = board->tickets;
  if (threadIdx.x == 0) board->sums[blockIdx.x] = blockIdx.x + 1 + words[blockIdx.x] + common;
}

__global__ void chain(Board* board) { pass_on(board, draw(board), false, kSoFar, true); }

__global__ void chain_with_unused_words(Board* board) {
  pass_on(board, draw(board), true, kSoFar, true);
}

__global__ void look_back(Board* board) { pass_on(board, draw(board), true, kOwn | kSoFar, true); }

__global__ void look_all_the_way(Board* board) { pass_on(board, draw(board), true, kOwn, false); }

__global__ void all_wait_for_a_slow_one(Board* board) {
  const int ticket = draw(board);
  if (ticket > 0) wait_for(&board->words[0], kSoFar);
  for (int turn = 0; turn < 10; ++turn) __syncthreads();
  if (ticket == 0) atomicExch(&board->words[0], kSoFar);
  if (ticket >= 0) board->sums[ticket] = ticket + 1;
}

__global__ void look_and_draw_again(Board* board) {
  for (int ticket = draw(board); ticket >= 0 && ticket < kBlocks;
       ticket = atomicAdd(&board->tickets, 1))
    board->sums[ticket] = ticket + 1 + atomicOr(&board->words[0], 0);
}

}  // extern "C"

int main() {
  Board* board = nullptr;
  cudaMallocManaged(&board, sizeof(Board));
  bool is_right = true;
  for (const auto kernel : {chain, chain_in_a_function, chain_through_a_pointer, look_back_by_index,
                            load_two_words, chain_with_unused_words, look_back, look_all_the_way,
                            all_wait_for_a_slow_one, look_and_draw_again}) {
    *board = {};
    kernel<<<kBlocks, 64>>>(board);
    is_right &= cudaDeviceSynchronize() == cudaSuccess;
    for (unsigned block = 0; block < kBlocks; ++block) is_right &= board->sums[block] == block + 1;
  }
  cudaFree(board);
  std::puts(is_right ? "ok" : "wrong");
}
