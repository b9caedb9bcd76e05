// Programs whose estimates have to show one thing each. The argument names one.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "cuda/device_buffer.cuh"

constexpr int kThreads = 256, kWords = 1 << 20, kBlocks = 50000;

__global__ void add_one(float* values, int n, int stride) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    values[i * stride] += 1;  // <- add
}

__global__ void leave_to_one(float* values, int n, unsigned block) {
  if (blockIdx.x != block || threadIdx.x != 0) return;
  for (int i = 0; i < n; ++i) values[i + 1] += values[i / 2];  // <- alone
}

// It holds all its sums to the end, which takes more than 64 registers.
__global__ void hold_many(float* values, int turns) {
  constexpr int kSums = 90;
  float sums[kSums];
#pragma unroll
  for (int k = 0; k < kSums; ++k) sums[k] = values[k];
  for (int turn = 0; turn < turns; ++turn)
#pragma unroll
    for (int k = 0; k < kSums; ++k) sums[k] = sums[k] * sums[(k + 1) % kSums] + threadIdx.x;
  float total = 0;
#pragma unroll
  for (const float sum : sums) total += sum;
  values[kThreads + threadIdx.x] = total;
}

// Its stride doubles, so the turns that are left do not follow from the first ones.
__global__ void double_strides(float* values, int n) {
  float sum = 0;
  for (int stride = 1; stride < n; stride *= 2)
    for (int k = 0; k < 64; ++k) sum = sum * 0.5f + values[(k + stride) % kThreads];
  values[kThreads + blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void count(int* total) { atomicAdd(total, 1); }
__global__ void follow_count(const int* total, float* values) {
  for (int k = 0; k < *total; ++k) values[0] += 1;
}

__global__ void nap() { __nanosleep(1000); }

template <class Enqueue>
void print_milliseconds(Enqueue enqueue) {
  cudaEvent_t start = nullptr, stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  check(cudaEventRecord(start));
  enqueue();
  check(cudaEventRecord(stop));
  check(cudaEventSynchronize(stop));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, stop));
  std::printf("%g\n", milliseconds);
}

// An upload and a download, and then two small kernels: first in one stream, and then in two.
void overlap(float* values) {
  float* pinned = nullptr;
  check(cudaMallocHost(&pinned, 2 * kWords * sizeof(float)));
  std::fill_n(pinned, 2 * kWords, 0);
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) check(cudaStreamCreate(&stream));
  for (const int other : {0, 1})
    print_milliseconds([&] {
      const size_t bytes = kWords * sizeof(float);
      check(cudaMemcpyAsync(values, pinned, bytes, cudaMemcpyHostToDevice, streams[0]));
      check(cudaMemcpyAsync(pinned + kWords, values + kWords, bytes, cudaMemcpyDeviceToHost,
                            streams[other]));
    });
  for (const int other : {0, 1})
    print_milliseconds([&] {
      add_one<<<1, kThreads, 0, streams[0]>>>(values, kWords / 4, 1);
      add_one<<<1, kThreads, 0, streams[other]>>>(values + kWords, kWords / 4, 1);
    });
  check(cudaFreeHost(pinned));
}

// One thread in 128 leaves the round's number, so the list fills only a small part of its buffer.
__global__ void list_round(int* list, int round) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread % 128 == 0) list[thread / 128] = round;
}

void print_stale_entries() {
  DeviceBuffer<int> list(kWords);
  list.clear();
  for (const int round : {1, 2})
    list_round<<<16 * kWords / kThreads, kThreads>>>(list.data(), round);
  std::vector<int> entries(kWords);
  list.download(entries.data());
  std::printf("%td\n", std::count(entries.begin(), entries.end(), 1));
}

int main(int /*argc*/, char** argv) {
  const std::string name = argv[1];
  DeviceBuffer<float> buffer(32 * kWords);
  buffer.clear();
  float* const values = buffer.data();
  if (name == "filled") add_one<<<kWords / kThreads, kThreads>>>(values, kWords, 1);
  if (name == "one-block") add_one<<<1, kThreads>>>(values, kWords, 1);  // <- launch
  if (name == "only-thread") leave_to_one<<<1, kThreads>>>(values, kWords / 8, 0);
  if (name == "first-thread") leave_to_one<<<kBlocks, kThreads>>>(values, kWords / 8, 0);
  if (name == "last-thread") leave_to_one<<<kBlocks, kThreads>>>(values, kWords / 8, kBlocks - 1);
  if (name == "strides")
    for (const int stride : {1, 32, 1})
      print_milliseconds([&] {
        for (int again = 0; again < 3; ++again)
          add_one<<<kWords / kThreads, kThreads>>>(values, kWords, stride);
      });
  if (name == "overlap") overlap(values);
  if (name == "registers") {
    cudaFuncAttributes attributes{};
    int blocks = 0;
    check(cudaFuncGetAttributes(&attributes, hold_many));
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, hold_many, kThreads, 0));
    hold_many<<<1, attributes.maxThreadsPerBlock>>>(values, 1);
    check(cudaDeviceSynchronize());
    hold_many<<<1, 1024>>>(values, 1);  // <- too many
    std::printf("%d %d %d %s\n", attributes.numRegs, attributes.maxThreadsPerBlock, blocks,
                cudaGetErrorName(cudaGetLastError()));
  }
  if (name == "doubling") double_strides<<<64, kThreads>>>(values, 1 << 30);
  if (name == "counted") {
    DeviceBuffer<int> total(1);
    total.clear();
    count<<<kWords / kThreads / 4, kThreads>>>(total.data());
    follow_count<<<1, 1>>>(total.data(), values);
  }
  if (name == "copies") {
    std::vector<float> host(kWords);
    for (int step = 0; step < 3; ++step) {
      add_one<<<kWords / kThreads / 16, kThreads>>>(values, kWords / 16, 1);
      check(cudaMemcpy(host.data(), values, kWords * 4, cudaMemcpyDeviceToHost));  // <- copy
    }
  }
  if (name == "list") print_stale_entries();
  if (name == "nap") nap<<<1, 1>>>();
  check(cudaDeviceSynchronize());
}
