// The record: stage 4's ring, with nothing left that makes the link wait.
//
// - Each slot has its own stream for kernels. One kernel alone leaves the card idle as it starts and
//   ends, and another slot's fills those moments.
// - A thread takes its values through the steps together, so a slot is free again sooner.
// - A chunk is no larger than it has to be, so the pipeline fills and empties sooner.
// - A slot's graph is built while the slot's first chunk is being uploaded.
// - A job too short to repay the graphs builds none.
#include <algorithm>

#include "cuda/device_buffer.cuh"
#include "cuda/launch.cuh"
#include "overlap/handles.cuh"
#include "overlap/overlap.hpp"

namespace {

constexpr int kBlockSize = 256;
constexpr int kValuesPerThread = 4;
constexpr int kSlots = 4;               // One for each of the three steps, and one to spare.
constexpr int kLargestChunk = 1 << 20;  // 4 MiB, beside which the fixed cost of a copy is small.
constexpr int kLeastLaps = 4;           // Of the ring, for a graph to save more than it costs.

// A thread loads all its values before it stores any, so that the loads are in flight together.
__global__ void do_round(unsigned* values, int n, int round, int steps) {
  const int first = blockIdx.x * kBlockSize * kValuesPerThread + threadIdx.x;
  unsigned own[kValuesPerThread];
  for (int k = 0; k < kValuesPerThread; ++k) {
    const int i = first + k * kBlockSize;
    own[k] = (i < n ? values[i] : 0) ^ round;
  }
  // Each line of a step waits for the one before, and the other values fill that time.
  for (int step = 0; step < steps; ++step) {
    for (unsigned& x : own) {
      x ^= x << 13;
      x ^= x >> 17;
      x ^= x << 5;
    }
  }
  for (int k = 0; k < kValuesPerThread; ++k) {
    const int i = first + k * kBlockSize;
    if (i < n) values[i] = own[k];
  }
}

void launch_rounds(unsigned* values, int n, const overlap::Job& job, cudaStream_t stream) {
  const unsigned blocks = blocks_for(n, kBlockSize * kValuesPerThread);
  for (int round = 1; round <= job.rounds; ++round)
    do_round<<<blocks, kBlockSize, 0, stream>>>(values, n, round, job.steps);
  check(cudaGetLastError());
}

// A buffer of the ring, and how far its latest chunk has come.
struct Slot {
  unsigned* buffer = nullptr;
  Stream kernels;
  Event uploaded;
  Event scrambled;
  Event downloaded;
  ExecutableGraph rounds;  // For a full chunk.
};

void capture_rounds(Slot& slot, int n, const overlap::Job& job, cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  launch_rounds(slot.buffer, n, job, stream);
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&slot.rounds.handle, graph));
  check(cudaGraphDestroy(graph));
}

// Queues `work` in the stream, after one event and before another.
template <class Work>
void between(const Event& after, const Stream& stream, const Event& done, const Work& work) {
  check(cudaStreamWaitEvent(stream.handle, after.handle));
  work(stream.handle);
  check(cudaEventRecord(done.handle, stream.handle));
}

}  // namespace

unsigned* overlap::allocate(int n) {
  unsigned* array = nullptr;
  check(cudaMallocHost(&array, n * sizeof(unsigned)));
  return array;
}

void overlap::release(unsigned* array) { check(cudaFreeHost(array)); }

void overlap::scramble(const Job& job) {
  const int chunk_size = std::min(job.room / kSlots, kLargestChunk);
  const bool wants_graphs = job.rounds > 1 && job.n / chunk_size >= kLeastLaps * kSlots;
  DeviceBuffer<unsigned> buffer(kSlots * chunk_size);
  Stream uploads;
  Stream downloads;
  Slot slots[kSlots];
  for (int k = 0; k < kSlots; ++k) slots[k].buffer = buffer.data() + k * chunk_size;

  for (int first = 0; first < job.n; first += chunk_size) {
    Slot& slot = slots[first / chunk_size % kSlots];
    const int n = std::min(chunk_size, job.n - first);
    const size_t bytes = n * sizeof(unsigned);
    between(slot.downloaded, uploads, slot.uploaded, [&](cudaStream_t stream) {
      check(
          cudaMemcpyAsync(slot.buffer, job.values + first, bytes, cudaMemcpyHostToDevice, stream));
    });
    if (wants_graphs && slot.rounds.handle == nullptr)
      capture_rounds(slot, chunk_size, job, slot.kernels.handle);
    between(slot.uploaded, slot.kernels, slot.scrambled, [&](cudaStream_t stream) {
      if (wants_graphs && n == chunk_size)
        check(cudaGraphLaunch(slot.rounds.handle, stream));
      else
        launch_rounds(slot.buffer, n, job, stream);
    });
    between(slot.scrambled, downloads, slot.downloaded, [&](cudaStream_t stream) {
      check(
          cudaMemcpyAsync(job.results + first, slot.buffer, bytes, cudaMemcpyDeviceToHost, stream));
    });
  }
  check(cudaStreamSynchronize(downloads.handle));  // The caller is about to read the results.
}
