// The fastest decoder that this lab has. It is no stage, and is never graded.
// It uses amplitudes in constant memory, thread coarsening with 16-byte loads from aligned rows,
// and bits packed by votes. What is left of the kernel is the time that memory takes to deliver the
// input. The whole call is nearly all copies, which several host threads share.
#include "../staged_copy.cuh"
#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "sic/sic.hpp"

namespace {

constexpr int kBlockSize = 256;
constexpr int kQuad = 4;  // The chains in one 16-byte load.
// A span is a quad for each lane: 128 neighbouring chains, which make 4 words.
constexpr int kSpan = kWarpSize * kQuad;
// With two, a thread has 64 bytes in flight, and a warp's words fill a sector.
constexpr int kSpansPerWarp = 2;
constexpr int kChainsPerThread = kSpansPerWarp * kQuad;

// All lanes of a warp want the same amplitude at once, which is what constant memory serves best.
__constant__ float amplitudes[sic::kMaxUsers];

void upload_amplitudes(const sic::Problem& problem) {
  float roots[sic::kMaxUsers] = {};
  for (int user = 0; user < problem.users; ++user) roots[user] = sqrtf(problem.powers[user]);
  check(cudaMemcpyToSymbol(amplitudes, roots, sizeof(roots)));
}

// The four values of a row from `first` on, with `padding` for those past its end.
__device__ float4 load_quad(const float* __restrict__ row, int first, int length, float padding) {
  if (first + kQuad <= length) return *reinterpret_cast<const float4*>(row + first);
  if (first < length) return {row[first], row[first + 1], padding, padding};
  return {padding, padding, padding, padding};
}

// Fills `left` with received / gain for this thread's quad of each span.
__device__ void load_chains(const float* __restrict__ received, const float* __restrict__ gains,
                            int first, int length, float (&left)[kChainsPerThread]) {
  // Every load is issued before the first division waits for one.
  float4 values[kSpansPerWarp], by[kSpansPerWarp];
#pragma unroll
  for (int span = 0; span < kSpansPerWarp; ++span) {
    // No amplitude can lift this padding to 0, so the bits past the end of a row come out as 0.
    values[span] = load_quad(received, first + span * kSpan, length, -INFINITY);
    by[span] = load_quad(gains, first + span * kSpan, length, 1);
  }
#pragma unroll
  for (int span = 0; span < kSpansPerWarp; ++span) {
    left[span * kQuad + 0] = values[span].x / by[span].x;
    left[span * kQuad + 1] = values[span].y / by[span].y;
    left[span * kQuad + 2] = values[span].z / by[span].z;
    left[span * kQuad + 3] = values[span].w / by[span].w;
  }
}

// Runs the thread's chains side by side. Bit k of the result is that of left[k].
__device__ unsigned decide(float (&left)[kChainsPerThread], int users, int user) {
  for (int stronger = users - 1; stronger > user; --stronger) {
    const float amplitude = amplitudes[stronger];
#pragma unroll
    for (float& value : left) value -= value >= 0 ? amplitude : -amplitude;
  }
  unsigned decided = 0;
#pragma unroll
  for (int k = 0; k < kChainsPerThread; ++k) decided |= unsigned{left[k] >= 0} << k;
  return decided;
}

// Turns the lanes' results of `decide` into the warp's words. Lane w receives word w.
__device__ unsigned pack_by_vote(unsigned decided, int lane) {
  constexpr int kLanesPerWord = kWarpSize / kQuad;
  unsigned my_word = 0;
#pragma unroll
  for (int part = 0; part < kQuad; ++part) {
    const unsigned theirs = __shfl_sync(kAllLanes, decided, part * kLanesPerWord + lane / kQuad);
#pragma unroll
    for (int span = 0; span < kSpansPerWarp; ++span) {
      const unsigned word = __ballot_sync(kAllLanes, theirs >> (span * kQuad + lane % kQuad) & 1);
      if (lane == span * kQuad + part) my_word = word;
    }
  }
  return my_word;
}

// No thread returns early, since a vote needs the whole warp.
__global__ void cancel(const float* __restrict__ received, const float* __restrict__ gains,
                       int users, int length, int pitch, int row_words,
                       uint32_t* __restrict__ bits) {
  const int user = blockIdx.y;
  const int lane = threadIdx.x % kWarpSize;
  const int warp_first = (blockIdx.x * kBlockSize + threadIdx.x - lane) * kChainsPerThread;

  float left[kChainsPerThread];
  load_chains(received + user * pitch, gains + user * pitch, warp_first + lane * kQuad, length,
              left);
  const unsigned word = pack_by_vote(decide(left, users, user), lane);

  const int slot = warp_first / sic::kBitsPerWord + lane;
  if (lane < kChainsPerThread && slot < row_words) bits[user * row_words + slot] = word;
}

}  // namespace

void sic::decode(const Problem& problem, uint32_t* bits) {
  const int users = problem.users, length = problem.row_length();
  if (length == 0) return;
  // A float4 must start at a multiple of 16 bytes. These rows start on whole cache lines.
  const int pitch = blocks_for(length, kSpan) * kSpan;
  DeviceBuffer<float> received(users * pitch), gains(users * pitch);
  const size_t pitch_bytes = pitch * sizeof(float), row_bytes = length * sizeof(float);
  StagedCopier copier;
  copier.upload_rows(received.data(), pitch_bytes, problem.received, row_bytes, users);
  copier.upload_rows(gains.data(), pitch_bytes, problem.gains, row_bytes, users);
  upload_amplitudes(problem);
  DeviceBuffer<uint32_t> words(users * problem.row_words());
  const dim3 grid(blocks_for(length, kBlockSize * kChainsPerThread), users), block(kBlockSize);
  cancel<<<grid, block>>>(received.data(), gains.data(), users, length, pitch, problem.row_words(),
                          words.data());
  check(cudaGetLastError());
  copier.download(bits, words.data(), words.size());
}
