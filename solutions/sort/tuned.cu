// The fastest sort here. It is no stage and is never graded. To stage 4's radix sort it adds the
// ideas of Onesweep: all four digits are counted at the start, and a tile learns its places by
// decoupled look-back, so a pass is one kernel that reads the keys once. It also has counting free
// of bank conflicts, a size of tile to suit the input, padding in place of bounds checks, votes
// written in PTX, and a limit on registers.
#include <algorithm>
#include <climits>
#include <cuda/atomic>
#include <utility>

#include "../staged_copy.cuh"
#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "sort/sort.hpp"

namespace {

constexpr int kDigitBits = 8, kDigits = 1 << kDigitBits, kPasses = 32 / kDigitBits;
// A thread a digit, wherever counts are summed.
constexpr int kBlockSize = kDigits, kWarps = kBlockSize / kWarpSize;
// Keys for each thread. Scattered stores limit a sweep, and a large tile has longer runs of keys
// with the same digit. Small tiles are for inputs that would otherwise not fill the card.
constexpr int kSmallRows = 16, kLargeRows = 48;
// Limits registers, so that some tiles load or look back while others compute.
constexpr int kBlocksPerMultiprocessor = 3;

constexpr int kQuad = 4;  // The keys in one 16-byte load.
// A counting block takes kCountStep keys at a time, with all their loads in flight at once.
constexpr int kCountBlockSize = 512, kCountBatch = 2;
constexpr int kCountStep = kCountBlockSize * kCountBatch * kQuad;

// What a tile tells later tiles about one digit. Flag and number share a word, so they arrive
// together and need no fence. A status is kNotReady, then 1 + the tile's own count, and at last
// kIsEnd + the place in the output after the tile's last key with that digit.
using Status = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;
constexpr unsigned kNotReady = 0, kIsEnd = 1u << 31;
constexpr auto kRelaxed = cuda::memory_order_relaxed;

struct Pass {
  int number;
  const int* keys;
  int* output;
  const unsigned* totals;  // How many keys have each digit.
  unsigned* tiles_begun;
  unsigned* statuses;  // A row of kDigits for each tile.
};

// Byte `pass` of the key.
__device__ int digit_of(int key, int pass) { return __byte_perm(key, 0, 0x4440 + pass); }

// The digit that comes at `position` in a pass's order. The last pass has the sign bit, and puts
// the digits of negative keys first.
__device__ int digit_at(int position, int pass) {
  return pass == kPasses - 1 ? position ^ kDigits / 2 : position;
}

// The sum of `value` over the block's earlier threads. Every thread must call this.
__device__ int sum_before(int value) {
  __shared__ int warp_totals[kWarps];
  const int lane = threadIdx.x % kWarpSize, warp = threadIdx.x / kWarpSize;
  int sum = value;
  for (int offset = 1; offset < kWarpSize; offset *= 2) {
    const int earlier = __shfl_up_sync(kAllLanes, sum, offset);
    if (lane >= offset) sum += earlier;
  }
  __syncthreads();  // Everyone has finished with the totals of an earlier call.
  if (lane == kWarpSize - 1) warp_totals[warp] = sum;
  __syncthreads();  // Every warp has left its total.
  for (int w = 0; w < kWarps; ++w) sum += w < warp ? warp_totals[w] : 0;
  return sum - value;
}

// Lane l counts pass l % kPasses first, and then trades columns with its neighbours. So at every
// step each lane has a column to itself, and with it a bank, whatever the digits are.
__device__ void count_key(int key, int (&counts)[kDigits][kWarpSize]) {
  for (int step = 0; step < kPasses; ++step) {
    const int column = threadIdx.x % kWarpSize ^ step;
    atomicAdd(&counts[digit_of(key, column % kPasses)][column], 1);
  }
}

// Counts the digits of every pass, which no pass changes. It also fills the last tile with a key
// that sorts last, so that no sweep needs a bounds check.
__global__ void __launch_bounds__(kCountBlockSize)
    count_digits(int* keys, int n, int padded_n, unsigned* totals) {
  __shared__ int counts[kDigits]
                       [kWarpSize];  // Column c is a copy of the counts of pass c % kPasses.
  for (int i = threadIdx.x; i < kDigits * kWarpSize; i += kCountBlockSize)
    counts[i / kWarpSize][i % kWarpSize] = 0;
  __syncthreads();  // The counts are clear before anyone adds to them.

  for (int first = blockIdx.x * kCountStep; first < padded_n; first += gridDim.x * kCountStep) {
    if (first + kCountStep > n) {
      for (int i = max(first, n) + threadIdx.x; i < first + kCountStep; i += kCountBlockSize)
        keys[i] = INT_MAX;
      __syncthreads();  // The padding is there for whoever loads it.
    }
    const auto* quads = reinterpret_cast<const int4*>(keys + first);
    int4 batch[kCountBatch];
    for (int b = 0; b < kCountBatch; ++b) batch[b] = quads[b * kCountBlockSize + threadIdx.x];
    for (const int4 quad : batch)
      for (const int key : {quad.x, quad.y, quad.z, quad.w}) count_key(key, counts);
  }
  __syncthreads();  // Every key is counted.

  constexpr int kCopies = kWarpSize / kPasses;
  for (int i = threadIdx.x; i < kPasses * kDigits; i += kCountBlockSize) {
    const int pass = i / kDigits, digit = i % kDigits;
    int total = 0;
    // Neighbouring lanes start at different copies, and so in different banks.
    for (int copy = 0; copy < kCopies; ++copy)
      total += counts[digit][(digit + copy) % kCopies * kPasses + pass];
    atomicAdd(&totals[i], total);
  }
}

// Loads the warp's stretch of the tile, in rows of 32 keys, and counts its digits.
template <int Rows>
__device__ void load_and_count(const Pass& pass, int tile, int (&keys)[Rows], int* counts) {
  const int lane = threadIdx.x % kWarpSize, warp = threadIdx.x / kWarpSize;
  const int* first = pass.keys + (tile * kWarps + warp) * Rows * kWarpSize + lane;
  for (int row = 0; row < Rows; ++row) keys[row] = __ldg(first + row * kWarpSize);
  // This is digit_of in other words. Given the same words, the compiler would keep every digit
  // for later, and run out of registers.
  for (const int key : keys) atomicAdd(&counts[__byte_perm(0, key, 4 + pass.number)], 1);
}

// The lanes that have the same digit. With many different digits in a warp, a vote on each bit
// takes half the time of __match_any_sync, and in PTX it takes half the instructions of C++.
__device__ unsigned peers_of(int digit) {
  unsigned peers = kAllLanes;
#pragma unroll
  for (int bit = 0; bit < kDigitBits; ++bit) {
    unsigned agreeing;
    asm volatile(
        "{ .reg .pred is_set;\n"
        "  setp.ne.s32 is_set, %1, 0;\n"
        "  vote.sync.ballot.b32 %0, is_set, 0xffffffff;\n"
        "  @!is_set not.b32 %0, %0; }"
        : "=r"(agreeing)
        : "r"(digit & 1 << bit));
    peers &= agreeing;
  }
  return peers;
}

// Gives each lane the next free place for its digit, lower lanes first, which is what keeps a pass
// stable. `places` belongs to this warp.
__device__ int take_place(int* places, int digit) {
  const unsigned peers = peers_of(digit);
  const int ahead = __popc(peers & ((1u << threadIdx.x % kWarpSize) - 1));
  const int first = places[digit];
  __syncwarp();  // Every peer has read the place before it moves.
  if (ahead == 0) places[digit] = first + __popc(peers);
  __syncwarp();  // It has moved before the next row reads it.
  return first + ahead;
}

// The place in the output of the tile's first key with a digit. `column` is that digit's status in
// tile 0, which looks back at nobody and whose first status is its last. Window statuses are loaded
// at a time.
template <int Window>
__device__ unsigned look_back(unsigned* column, int tile) {
  const auto load = [&](int other) { return Status(column[other * kDigits]).load(kRelaxed); };
  unsigned sum = 0;
  for (int nearest = tile - 1;; nearest -= Window) {
    unsigned statuses[Window];
    for (int w = 0; w < Window; ++w) statuses[w] = load(max(nearest - w, 0));
#pragma unroll
    for (int w = 0; w < Window; ++w) {
      unsigned status = statuses[w];
      while (status == kNotReady) status = load(nearest - w);
      if (status & kIsEnd) return sum + (status - kIsEnd);
      sum += status - 1;
    }
  }
}

// The key at sorted[i] belongs at offsets[its digit] + i.
template <int Rows>
__device__ void store_runs(const Pass& pass, const int* sorted, const int* offsets) {
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    const int i = row * kBlockSize + threadIdx.x, key = sorted[i];
    pass.output[offsets[digit_of(key, pass.number)] + i] = key;
  }
}

// A block a tile, of Rows keys for each thread. The launch gives it shared memory for them.
template <int Rows>
__global__ void __launch_bounds__(kBlockSize, kBlocksPerMultiprocessor) sweep(Pass pass) {
  extern __shared__ int sorted[];
  __shared__ int places[kWarps][kDigits], offsets[kDigits], ticket;
  const int warp = threadIdx.x / kWarpSize, digit = digit_at(threadIdx.x, pass.number);
  // Blocks start in no promised order. With tickets, a tile waits only for tiles that have begun.
  if (threadIdx.x == 0) ticket = atomicAdd(pass.tiles_begun, 1);
  for (auto& of_warp : places) of_warp[digit] = 0;
  __syncthreads();  // The ticket is known, and the counts are clear.

  const int tile = ticket;
  int keys[Rows];
  load_and_count(pass, tile, keys, places[warp]);
  __syncthreads();  // Every warp has counted its keys.

  // Publish the count first: later tiles are waiting for it.
  int count = 0;
  for (const auto& of_warp : places) count += of_warp[digit];
  const Status status(pass.statuses[tile * kDigits + digit]);
  unsigned begin = tile == 0 ? sum_before(pass.totals[digit]) : 0;
  status.store(tile == 0 ? kIsEnd + begin + count : 1 + count, kRelaxed);

  const int begin_in_tile = sum_before(count);
  int place = begin_in_tile;
  for (auto& of_warp : places) {
    const int warp_count = of_warp[digit];
    of_warp[digit] = place;
    place += warp_count;
  }
  __syncthreads();  // The counts have become each warp's first places.
#pragma unroll
  for (const int key : keys) sorted[take_place(places[warp], digit_of(key, pass.number))] = key;

  // Look back last, when the earlier tiles have had the most time.
  if (tile > 0) {
    // Small tiles all start at once, and have far to look. Large ones keep memory busy already, and
    // would lose by loading statuses that they may not need.
    constexpr int kWindow = Rows == kSmallRows ? 4 : 1;
    begin = look_back<kWindow>(pass.statuses + digit, tile);
    status.store(kIsEnd + begin + count, kRelaxed);
  }
  offsets[digit] = begin - begin_in_tile;
  __syncthreads();  // The tile is in order, and every digit has its offset.
  store_runs<Rows>(pass, sorted, offsets);
}

struct Tiling {
  void (*sweep)(Pass);
  int keys;  // In a tile.

  int shared_bytes() const { return keys * static_cast<int>(sizeof(int)); }
};

// Large tiles, if there are enough of them to fill the card.
Tiling tiling_for(int n) {
  static_assert(kSmallRows * kBlockSize % kCountStep == 0 && kLargeRows % kSmallRows == 0);
  const Tiling small{sweep<kSmallRows>, kSmallRows * kBlockSize};
  const Tiling large{sweep<kLargeRows>, kLargeRows * kBlockSize};
  // With its counts, a large tile is over the 48 KiB that a block gets without asking.
  check(cudaFuncSetAttribute(large.sweep, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             large.shared_bytes()));
  const unsigned resident = resident_blocks(large.sweep, kBlockSize, large.shared_bytes());
  return blocks_for(n, large.keys) >= resident ? large : small;
}

}  // namespace

void sort::ascending(const int* host_keys, int n, int* host_sorted) {
  if (n == 0) return;  // A grid cannot be empty.
  const Tiling tiling = tiling_for(n);
  const int tiles = blocks_for(n, tiling.keys), padded_n = tiles * tiling.keys;
  DeviceBuffer<int> keys(padded_n), spare(padded_n);
  StagedCopier copier;
  copier.upload(keys.data(), host_keys, n);

  // One buffer, so that one fill clears it: the totals, each pass's statuses, and the tickets.
  const int statuses_each = tiles * kDigits;
  DeviceBuffer<unsigned> scratch(kPasses * (kDigits + statuses_each + 1));
  unsigned* const totals = scratch.data();
  unsigned* const statuses = totals + kPasses * kDigits;
  unsigned* const tiles_begun = statuses + kPasses * statuses_each;
  scratch.clear();

  const unsigned counting_blocks =
      std::min(blocks_for(padded_n, kCountStep), resident_blocks(count_digits, kCountBlockSize));
  count_digits<<<counting_blocks, kCountBlockSize>>>(keys.data(), n, padded_n, totals);
  int *from = keys.data(), *to = spare.data();
  for (int number = 0; number < kPasses; ++number) {
    tiling.sweep<<<tiles, kBlockSize, tiling.shared_bytes()>>>(
        {number, from, to, totals + number * kDigits, tiles_begun + number,
         statuses + number * statuses_each});
    std::swap(from, to);
  }
  check(cudaGetLastError());
  copier.download(host_sorted, from, n);
}
