// Prints what the runtime answers to sound and faulty calls. error_codes.txt is its output on an
// H100 with CUDA 13.0, and error_codes_cuda12.txt the lines that differ with CUDA 12.4.
#include <cstdio>
#include <cstdlib>

#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)
#define SHOW_LAUNCH(...) (__VA_ARGS__, show(#__VA_ARGS__, cudaPeekAtLastError()))
#define SHOW_VALUE(value) std::printf("%s = %lld\n", #value, static_cast<long long>(value))

// CUDA 13's forms of three calls, so that the recorded text serves earlier versions too.
#if CUDART_VERSION < 12020
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation to, unsigned) {
  return cudaMemPrefetchAsync(pointer, bytes, to.id);
}
#endif
#if CUDART_VERSION < 13000
#define cudaLaunchKernel(kernel, ...) cudaLaunchKernel((const void*)kernel, __VA_ARGS__)
#define cudaLaunchCooperativeKernel(kernel, ...) \
  cudaLaunchCooperativeKernel((const void*)kernel, __VA_ARGS__)
#endif

void show(const char* call, cudaError_t answer) {
  std::printf("%s: %s, then %s\n", call, cudaGetErrorName(answer),
              cudaGetErrorName(cudaGetLastError()));
}

__device__ int table[4];
__global__ void idle() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void store(int* target) { *target = 1; }
void not_a_kernel() {}

int* device;
int* pinned;
int* managed;
int host[64];

void names() {
  for (const int code :
       {0,   1,   2,   3,   4,   9,   12,  13,  17,  21,  35,  98,  100, 101, 209,
        217, 400, 600, 700, 701, 702, 710, 712, 713, 715, 716, 719, 720, 801, 999}) {
    const auto error = static_cast<cudaError_t>(code);
    std::printf("%d %s: %s\n", code, cudaGetErrorName(error), cudaGetErrorString(error));
  }
}

void allocations() {
  void* pointer = host;
  SHOW(cudaMalloc(&pointer, 0));
  SHOW_VALUE(pointer == nullptr);
  SHOW(cudaMalloc(&pointer, size_t{1} << 50));
  SHOW(cudaMalloc(nullptr, 4));
  SHOW(cudaMallocHost(&pointer, 0));
  SHOW(cudaMallocManaged(&pointer, 0));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaMalloc(&pointer, 64));
  SHOW(cudaFree(pointer));
  SHOW(cudaFree(pointer));
  size_t pitch = 0;
  SHOW(cudaMallocPitch(&pointer, &pitch, 100, 3));
  SHOW_VALUE(pitch);
  SHOW(cudaFree(pointer));
  SHOW(cudaHostGetDevicePointer(&pointer, host, 0));
  SHOW(cudaHostGetDevicePointer(&pointer, pinned, 0));
  SHOW_VALUE(pointer == pinned);
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(host, sizeof host, cudaHostRegisterDefault));
  SHOW(cudaHostRegister(host, sizeof host, cudaHostRegisterDefault));
  SHOW(cudaHostUnregister(host));
  for (const int* kind : {static_cast<int*>(host), device, pinned, managed}) {
    cudaPointerAttributes attributes{};
    SHOW(cudaPointerGetAttributes(&attributes, kind));
    SHOW_VALUE(attributes.type);
    SHOW_VALUE(attributes.hostPointer == kind);
  }
}

void copies() {
  SHOW(cudaMemcpy(device, host, 256, cudaMemcpyDefault));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + 8, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, device + 8, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, device + 8, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, pinned, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, host, 4, static_cast<cudaMemcpyKind>(7)));
  SHOW(cudaMemcpy(device + 1, host, 256, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(pinned + 1, device, 256, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 128, host, 16, 16, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(device, 0, 257));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(pinned, 0, 4));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset2D(device, 8, 0, 16, 2));
  SHOW(cudaMemcpyToSymbol(table, host, 16));
  SHOW(cudaMemcpyToSymbol(table, host, 20));
  SHOW(cudaMemcpyToSymbol(table, host, 16, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 16, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyToSymbol(host, host, 4));
  SHOW(cudaMemcpy(table, host, 16, cudaMemcpyHostToDevice));
  SHOW(cudaMemPrefetchAsync(device, 4, {cudaMemLocationTypeDevice, 0}, 0));
  SHOW(cudaMemPrefetchAsync(managed, 4, {cudaMemLocationTypeDevice, 0}, 0));
}

void launches() {
  SHOW_LAUNCH(idle<<<0, 32>>>());
  SHOW_LAUNCH(idle<<<1, 0>>>());
  SHOW_LAUNCH(idle<<<1, 1025>>>());
  SHOW_LAUNCH(idle<<<1, dim3(40, 40)>>>());
  SHOW_LAUNCH(idle<<<1, dim3(1, 1, 65)>>>());
  SHOW_LAUNCH(idle<<<dim3(1, 65536), 1>>>());
  SHOW_LAUNCH(bounded<<<1, 65>>>());
  SHOW_LAUNCH(idle<<<1, 1, 49152>>>());
  SHOW_LAUNCH(idle<<<1, 1, 49153>>>());
  SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 232449));
  SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 232448));
  SHOW_LAUNCH(idle<<<1, 1, 232448>>>());
  SHOW(cudaLaunchCooperativeKernel(idle, 100000, 1024, nullptr));
  SHOW(cudaLaunchKernel(not_a_kernel, 1, 1, nullptr));
  cudaFuncAttributes attributes{};
  SHOW(cudaFuncGetAttributes(&attributes, bounded));
  SHOW_VALUE(attributes.maxThreadsPerBlock);
  SHOW_VALUE(attributes.ptxVersion);
  SHOW_VALUE(attributes.maxDynamicSharedSizeBytes);
  for (const int threads : {32, 100, 1024, 1025})
    for (const size_t shared : {0, 10000, 100000}) {
      int blocks = -1;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, idle, threads, shared);
      std::printf("%d threads and %zu bytes: %d blocks\n", threads, shared, blocks);
    }
}

void streams_and_events() {
  cudaEvent_t unused = nullptr, untimed = nullptr;
  cudaStream_t stream = nullptr;
  float elapsed = 0;
  int least = 0, greatest = 0, priority = 0;
  SHOW(cudaEventCreate(&unused));
  SHOW(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  SHOW(cudaEventQuery(unused));
  SHOW(cudaEventSynchronize(unused));
  SHOW(cudaEventElapsedTime(&elapsed, unused, unused));
  SHOW(cudaEventRecord(untimed));
  SHOW(cudaEventSynchronize(untimed));
  SHOW(cudaEventElapsedTime(&elapsed, untimed, untimed));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaStreamDestroy(nullptr));
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  SHOW_VALUE(least);
  SHOW_VALUE(greatest);
  SHOW(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
  SHOW(cudaStreamGetPriority(stream, &priority));
  SHOW_VALUE(priority);
  SHOW(cudaStreamWaitEvent(stream, unused));
}

void limits() {
  cudaDeviceProp card{};
  SHOW(cudaSetDevice(99));
  SHOW(cudaGetDeviceProperties(&card, 99));
  SHOW(cudaGetDeviceProperties(&card, 0));
  SHOW_VALUE(card.major);
  SHOW_VALUE(card.sharedMemPerBlock);
  SHOW_VALUE(card.sharedMemPerBlockOptin);
  SHOW_VALUE(card.sharedMemPerMultiprocessor);
  SHOW_VALUE(card.reservedSharedMemPerBlock);
  SHOW_VALUE(card.maxThreadsPerMultiProcessor);
  SHOW_VALUE(card.maxBlocksPerMultiProcessor);
  SHOW_VALUE(card.regsPerMultiprocessor);
  SHOW_VALUE(card.totalConstMem);
  SHOW_VALUE(card.l2CacheSize);
  SHOW_VALUE(card.maxGridSize[0]);
  for (const cudaLimit limit : {cudaLimitStackSize, cudaLimitMallocHeapSize}) {
    size_t value = 0;
    cudaDeviceGetLimit(&value, limit);
    SHOW_VALUE(value);
  }
}

void sticky_errors() {
  void* pointer = nullptr;
  int count = 0;
  store<<<1, 1>>>(nullptr);
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaMalloc(&pointer, 4));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaFree(device));
  SHOW_LAUNCH(idle<<<1, 1>>>());
  SHOW(cudaGetDeviceCount(&count));
  SHOW(cudaGetDevice(&count));
  SHOW(cudaDeviceGetAttribute(&count, cudaDevAttrWarpSize, 0));
  SHOW(cudaDeviceReset());
}

int main() {
  SHOW(cudaMalloc(&device, 256));
  SHOW(cudaMallocHost(&pinned, 256));
  SHOW(cudaMallocManaged(&managed, 256));
  names();
  allocations();
  copies();
  launches();
  streams_and_events();
  limits();
  sticky_errors();
}
