// Mistakes in host code, one a scenario. A line marked with a scenario's name must be reported.
#include <stdexcept>

#include "../scenarios.cuh"

constexpr int kCount = 64;
constexpr size_t kBytes = kCount * sizeof(int);

__device__ int table[kCount];
__managed__ int managed_total;

__global__ void number(int* values) { values[threadIdx.x] = threadIdx.x; }
__global__ void add_up(const int* values, int* total) { atomicAdd(total, values[threadIdx.x]); }
__global__ void greet() { printf("hello\n"); }

template <typename T>
void use(T value) {
  [[maybe_unused]] static volatile T sink;
  sink = value;
}

int* pinned_ints(size_t count) {
  int* values = nullptr;
  MUST(cudaMallocHost(&values, count * sizeof(int)));
  std::memset(values, 0, count * sizeof(int));
  return values;
}

cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  MUST(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

void double_free() {
  int* values = nullptr;
  cudaMalloc(&values, kBytes);
  cudaFree(values);  // <- double_free
  cudaFree(values);  // <- double_free
}

void wrong_free() {
  cudaFree(pinned_ints(kCount));  // <- wrong_free
}

void host_follows_device_pointer() {
  const OnDevice<int> values(kCount);  // <- host_follows_device_pointer
  values.get()[3] = 1;                 // <- host_follows_device_pointer
}

void host_free_of_device_memory() {
  const OnDevice<int> values(kCount);
  std::free(values.get());  // <- host_free_of_device_memory
}

void host_uses_freed_pinned() {
  int* values = pinned_ints(kCount);
  cudaFreeHost(values);  // <- host_uses_freed_pinned
  use(values[0]);        // <- host_uses_freed_pinned
}

void destroyed_stream() {
  cudaStream_t stream = new_stream();
  cudaStreamDestroy(stream);
  cudaStreamSynchronize(stream);  // <- destroyed_stream
}

void copy_from_freed() {
  int host[kCount];
  const OnDevice<int> values(kCount);
  cudaFree(values.get());
  cudaMemcpy(host, values.get(), kBytes, cudaMemcpyDeviceToHost);  // <- copy_from_freed
}

void copy_to_variable_name() {
  const int host[kCount]{};
  cudaMemcpy(table, host, kBytes, cudaMemcpyHostToDevice);  // <- copy_to_variable_name
}

void copy_into_wild_pointer() {
  const OnDevice<int> values(scrambled(kCount, 10));
  int* wild = reinterpret_cast<int*>(64);
  cudaMemcpy(wild, values.get(), kBytes, cudaMemcpyDeviceToHost);  // <- copy_into_wild_pointer
}

void overlapping_copy() {
  const OnDevice<int> values(scrambled(kCount, 10));
  cudaMemcpy(values.get(), values.get() + 1, 8, cudaMemcpyDefault);  // <- overlapping_copy
}

void fill_too_long() {
  const OnDevice<int> values(kCount);
  cudaMemset(values.get(), 0, kBytes + 1);  // <- fill_too_long
}

void negative_copy() {
  const OnDevice<int> values(kCount);
  const int host[kCount] = {};
  const int left = kCount - (kCount + 3);
  cudaMemcpy(values.get(), host, left * sizeof(int), cudaMemcpyHostToDevice);  // <- negative_copy
}

void empty_grid() {
  number<<<kCount / 128, 128>>>(nullptr);  // <- empty_grid
}

void shared_without_opt_in() {
  number<<<1, 1, 60'000>>>(nullptr);  // <- shared_without_opt_in
}

void managed_read_too_soon() {
  const OnDevice<int> values(scrambled(kCount, 10));
  add_up<<<1, kCount>>>(values.get(), &managed_total);  // <- managed_read_too_soon
  use(managed_total);                                   // <- managed_read_too_soon
}

void upload_source_reused() {
  const OnDevice<int> values(kCount);
  int* host = pinned_ints(kCount);
  cudaMemcpyAsync(values.get(), host, kBytes, cudaMemcpyDefault);  // <- upload_source_reused
  host[5] = 1;                                                     // <- upload_source_reused
}

void saved_too_soon() {
  int* host = pinned_ints(100 * kCount);
  number<<<1, kCount>>>(host);
  std::fwrite(host, kBytes, 100, std::tmpfile());  // <- saved_too_soon
}

void waits_for_other_stream() {
  int* host = pinned_ints(2 * kCount);
  cudaStream_t first = new_stream(), second = new_stream();
  number<<<1, kCount, 0, first>>>(host);
  number<<<1, kCount, 0, second>>>(host + kCount);  // <- waits_for_other_stream
  cudaStreamSynchronize(first);
  use(host[kCount - 1]);
  use(host[kCount]);  // <- waits_for_other_stream
}

void query_taken_for_granted() {
  int* host = pinned_ints(kCount);
  number<<<1, kCount>>>(host);
  cudaStreamQuery(nullptr);
  use(host[0]);  // <- query_taken_for_granted
}

void time_read_too_soon() {
  const OnDevice<int> values(kCount);
  cudaEvent_t start = nullptr, end = nullptr;
  float elapsed = 0;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  number<<<1, kCount>>>(values.get());
  cudaEventRecord(end);
  cudaEventElapsedTime(&elapsed, start, end);  // <- time_read_too_soon
}

void unordered_kernels() {
  const OnDevice<int> values(kCount);
  number<<<1, kCount, 0, new_stream()>>>(values.get());                  // <- unordered_kernels
  add_up<<<1, kCount, 0, new_stream()>>>(values.get(), &managed_total);  // <- unordered_kernels
}

void non_blocking_stream() {
  const OnDevice<int> values(kCount);
  number<<<1, kCount, 0, new_stream(cudaStreamNonBlocking)>>>(values.get());
  use(values.download()[0]);  // <- non_blocking_stream
}

void stream_created_later() {
  const OnDevice<int> values(kCount);
  number<<<1, kCount>>>(values.get());  // <- stream_created_later
  add_up<<<1, kCount, 0, new_stream(cudaStreamNonBlocking)>>>(values.get(), &managed_total);
}

void half_written_result() {
  const OnDevice<int> values(kCount);
  number<<<1, kCount / 2>>>(values.get());
  EXPECT(values.download().back() == kCount - 1);  // <- half_written_result
}

void leak() {
  int* values = nullptr;
  for (int i = 0; i < 3; ++i) cudaMalloc(&values, kBytes);  // <- leak
}

void unwaited_output() {
  greet<<<1, 1>>>();
  std::exit(0);
}

void launch_once() {
  const OnDevice<int> values(kCount);
  number<<<1, kCount>>>(values.get());
}

void aborts() {
  launch_once();
  std::abort();
}

void throws() {
  launch_once();
  throw std::runtime_error("nobody catches this");
}

void crashes() {
  launch_once();
  *reinterpret_cast<volatile int*>(64) = 1;  // <- crashes
}

void exits_at_once() {
  launch_once();
  std::_Exit(5);
}

void ignores_a_fault_for_ever() {
  const OnDevice<int> flag(std::vector{1});
  for (int going = 1; going != 0;) {
    number<<<1, 1>>>(nullptr);
    cudaMemcpy(&going, flag.get(), sizeof going, cudaMemcpyDeviceToHost);
  }
}

void uses_textures() {
  cudaResourceDesc resource{};
  cudaGetTextureObjectResourceDesc(&resource, 0);  // <- uses_textures
}

int main(int argc, char** argv) {
  return run_scenarios(argc, argv,
                       {SCENARIO(double_free),
                        SCENARIO(wrong_free),
                        SCENARIO(host_follows_device_pointer),
                        SCENARIO(host_free_of_device_memory),
                        SCENARIO(host_uses_freed_pinned),
                        SCENARIO(destroyed_stream),
                        SCENARIO(copy_from_freed),
                        SCENARIO(copy_to_variable_name),
                        SCENARIO(copy_into_wild_pointer),
                        SCENARIO(overlapping_copy),
                        SCENARIO(fill_too_long),
                        SCENARIO(negative_copy),
                        SCENARIO(empty_grid),
                        SCENARIO(shared_without_opt_in),
                        SCENARIO(managed_read_too_soon),
                        SCENARIO(upload_source_reused),
                        SCENARIO(saved_too_soon),
                        SCENARIO(waits_for_other_stream),
                        SCENARIO(query_taken_for_granted),
                        SCENARIO(time_read_too_soon),
                        SCENARIO(unordered_kernels),
                        SCENARIO(non_blocking_stream),
                        SCENARIO(stream_created_later),
                        SCENARIO(half_written_result),
                        SCENARIO(leak),
                        SCENARIO(unwaited_output),
                        SCENARIO(aborts),
                        SCENARIO(throws),
                        SCENARIO(crashes),
                        SCENARIO(exits_at_once),
                        SCENARIO(ignores_a_fault_for_ever),
                        SCENARIO(uses_textures)});
}
