// Sound uses of the runtime API, many of them a few bytes or one event away from a race.
#include <algorithm>
#include <atomic>
#include <fstream>
#include <string>
#include <thread>

#include "../scenarios.cuh"

constexpr int kCount = 100;
constexpr size_t kBytes = kCount * sizeof(int);

__device__ int table[kCount];
__managed__ int managed_total;

__global__ void add(int* values, int amount, int stride = 1) {
  values[threadIdx.x * stride] += amount;
}
__global__ void add_up(const int* values) { atomicAdd(&managed_total, values[threadIdx.x]); }

bool all_are(const int* values, int expected, int count = kCount) {
  return std::count(values, values + count, expected) == count;
}

struct Stream {
  explicit Stream(unsigned flags = cudaStreamDefault) {
    MUST(cudaStreamCreateWithFlags(&handle, flags));
  }
  ~Stream() { cudaStreamDestroy(handle); }
  operator cudaStream_t() const { return handle; }
  cudaStream_t handle = nullptr;
};

// The two halves share a page, and the host fills one while the other is in flight.
void double_buffer() {
  int* host = nullptr;
  MUST(cudaMallocHost(&host, 2 * kBytes));
  const OnDevice<int> device(2 * kCount);
  const Stream streams[2];
  for (int round = 0; round < 6; ++round) {
    const Stream& stream = streams[round % 2];
    int* half = host + round % 2 * kCount;
    int* device_half = device.get() + round % 2 * kCount;
    MUST(cudaStreamSynchronize(stream));
    if (round >= 2) EXPECT(all_are(half, round - 2 + 10));
    std::fill_n(half, kCount, round);
    MUST(cudaMemcpyAsync(device_half, half, kBytes, cudaMemcpyHostToDevice, stream));
    add<<<1, kCount, 0, stream>>>(device_half, 10);
    MUST(cudaMemcpyAsync(half, device_half, kBytes, cudaMemcpyDeviceToHost, stream));
  }
  MUST(cudaFreeHost(host));
}

// Files are written from and read into bytes that share a page with work in flight.
void files_beside_work() {
  constexpr int kSaved = 100 * kCount;
  int* values = nullptr;
  MUST(cudaMallocManaged(&values, (kCount + kSaved) * sizeof(int)));
  std::fill_n(values, kCount + kSaved, 3);
  add<<<1, kCount>>>(values, 1);

  std::FILE* file = std::tmpfile();
  std::ofstream stream("/proc/self/fd/" + std::to_string(fileno(file)));
  EXPECT(
      stream.write(reinterpret_cast<char*>(values + kCount), kSaved * sizeof(int)).flush().good());
  std::fill_n(values + kCount, kSaved, 0);
  EXPECT(std::fread(values + kCount, sizeof(int), kSaved, file) == kSaved);
  EXPECT(all_are(values + kCount, 3, kSaved));
  std::fclose(file);
  MUST(cudaFree(values));
}

// Two streams and the host each take every third element.
void interleaved_owners() {
  int* values = nullptr;
  MUST(cudaMallocManaged(&values, 3 * kBytes));
  std::fill_n(values, 3 * kCount, 1);
  const Stream first, second;
  add<<<1, kCount, 0, first>>>(values, 4, 3);
  add<<<1, kCount, 0, second>>>(values + 1, 4, 3);
  for (int i = 0; i < kCount; ++i) values[3 * i + 2] += 4;
  MUST(cudaDeviceSynchronize());
  EXPECT(all_are(values, 5, 3 * kCount));
  MUST(cudaFree(values));
}

void shared_reads_and_atomics() {
  int* values = nullptr;
  MUST(cudaHostAlloc(&values, kBytes, cudaHostAllocMapped));
  std::fill_n(values, kCount, 2);
  managed_total = 1;
  const Stream first, second;
  add_up<<<1, kCount, 0, first>>>(values);
  add_up<<<1, kCount, 0, second>>>(values);
  EXPECT(all_are(values, 2));
  MUST(cudaDeviceSynchronize());
  EXPECT(managed_total == 1 + 4 * kCount);
  MUST(cudaFreeHost(values));
}

void events_order_streams() {
  const Stream first(cudaStreamNonBlocking), second(cudaStreamNonBlocking);
  cudaEvent_t start = nullptr, ready = nullptr;
  int* values = nullptr;
  int result[kCount];
  float elapsed = 0;
  MUST(cudaEventCreate(&start));
  MUST(cudaEventCreate(&ready));
  MUST(cudaEventRecord(start, first));
  MUST(cudaMallocAsync(&values, kBytes, first));
  MUST(cudaMemsetAsync(values, 0, kBytes, first));
  add<<<1, kCount, 0, first>>>(values, 1);
  MUST(cudaEventRecord(ready, first));
  MUST(cudaStreamWaitEvent(second, ready));
  add<<<1, kCount, 0, second>>>(values, 2);
  MUST(cudaMemcpyAsync(result, values, kBytes, cudaMemcpyDeviceToHost, second));
  MUST(cudaFreeAsync(values, second));
  while (cudaStreamQuery(second) == cudaErrorNotReady) {
  }
  EXPECT(all_are(result, 3));
  MUST(cudaEventElapsedTime(&elapsed, start, ready));
  EXPECT(elapsed > 0);
}

void default_stream_orders_blocking_streams() {
  const OnDevice<int> values(std::vector<int>(kCount, 0));
  const Stream first, second;
  add<<<1, kCount, 0, first>>>(values.get(), 1);
  add<<<1, kCount>>>(values.get(), 2);
  add<<<1, kCount, 0, second>>>(values.get(), 4);
  EXPECT(all_are(values.download().data(), 7));
}

void host_function_on_registered_memory() {
  static std::vector<int> values(10'000, 1);
  static std::atomic<int> seen = 0;
  int* mapped = nullptr;
  const Stream stream;
  MUST(cudaHostRegister(values.data(), values.size() * sizeof(int), cudaHostRegisterMapped));
  MUST(cudaHostGetDevicePointer(&mapped, values.data(), 0));
  add<<<1, kCount, 0, stream>>>(mapped, 1, 100);
  MUST(cudaLaunchHostFunc(stream, [](void*) { seen = values[5000]; }, nullptr));
  while (seen == 0) std::this_thread::yield();
  EXPECT(seen == 2 && values[9900] == 2);
  MUST(cudaHostUnregister(values.data()));
}

void pitched_copies() {
  int host[2][3][kCount], back[2][3][kCount];
  std::fill_n(&host[0][0][0], 6 * kCount, 1);
  cudaPitchedPtr device{};
  const cudaExtent extent{kBytes, 3, 2};
  MUST(cudaMalloc3D(&device, extent));
  const cudaMemcpy3DParms upload{.srcPtr = {host, kBytes, kCount, 3},
                                 .dstPtr = device,
                                 .extent = extent,
                                 .kind = cudaMemcpyHostToDevice};
  MUST(cudaMemcpy3D(&upload));
  MUST(cudaMemset2D(device.ptr, device.pitch, 0, sizeof(int), 6));
  add<<<1, 6>>>(static_cast<int*>(device.ptr), 9, device.pitch / sizeof(int));
  MUST(cudaMemcpy2D(back, kBytes, device.ptr, device.pitch, kBytes, 6, cudaMemcpyDeviceToHost));
  for (const auto& slice : back)
    for (const auto& row : slice) EXPECT(row[0] == 9 && all_are(row + 1, 1, kCount - 1));
  MUST(cudaFree(device.ptr));
}

void symbols() {
  const int first = 5;
  int result[kCount];
  int* address = nullptr;
  size_t size = 0;
  MUST(cudaGetSymbolAddress(reinterpret_cast<void**>(&address), table));
  MUST(cudaGetSymbolSize(&size, table));
  MUST(cudaMemcpyToSymbol(table, &first, sizeof first, sizeof(int)));
  add<<<1, kCount>>>(address, 1);
  MUST(cudaMemcpyFromSymbol(result, table, size));
  EXPECT(size == kBytes && result[0] == 1 && result[1] == 6 && all_are(result + 2, 1, kCount - 2));
}

void other_ways_to_launch() {
  const OnDevice<int> values(std::vector<int>(kCount, 0));
  int* pointer = values.get();
  int one = 1, grid = 0, block = 0;
  void* arguments[] = {static_cast<void*>(&pointer), &one, &one};
  MUST(cudaLaunchKernel(reinterpret_cast<void*>(add), 1, kCount, arguments));
  MUST(cudaFuncSetAttribute(add, cudaFuncAttributeMaxDynamicSharedMemorySize, 60'000));
  const cudaLaunchConfig_t configuration{
      .gridDim = 1, .blockDim = kCount, .dynamicSmemBytes = 60'000};
  MUST(cudaLaunchKernelEx(&configuration, add, pointer, 2, 1));
  EXPECT(all_are(values.download().data(), 3));
  MUST(cudaOccupancyMaxPotentialBlockSize(&grid, &block, add));
  EXPECT(block == 1024 && grid > 0);
}

void host_threads() {
  const auto work = [](int amount) {
    int* values = nullptr;
    MUST(cudaMallocManaged(&values, kBytes));
    for (int round = 0; round < 50; ++round) {
      std::fill_n(values, kCount, round);
      add<<<1, kCount, 0, cudaStreamPerThread>>>(values, amount);
      MUST(cudaStreamSynchronize(cudaStreamPerThread));
      EXPECT(all_are(values, round + amount));
    }
    MUST(cudaFree(values));
  };
  const std::jthread threads[] = {std::jthread(work, 1), std::jthread(work, 2),
                                  std::jthread(work, 3)};
}

void partly_used_buffer() {
  const OnDevice<int> values(2 * kCount);
  MUST(cudaMemset(values.get(), 0, kBytes));
  EXPECT(all_are(values.download().data(), 0));
}

int main(int argc, char** argv) {
  return run_scenarios(
      argc, argv,
      {SCENARIO(double_buffer), SCENARIO(files_beside_work), SCENARIO(interleaved_owners),
       SCENARIO(shared_reads_and_atomics), SCENARIO(events_order_streams),
       SCENARIO(default_stream_orders_blocking_streams),
       SCENARIO(host_function_on_registered_memory), SCENARIO(pitched_copies), SCENARIO(symbols),
       SCENARIO(other_ways_to_launch), SCENARIO(host_threads), SCENARIO(partly_used_buffer)});
}
