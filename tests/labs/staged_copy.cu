// Sends rows to the device and back through solutions/staged_copy.cuh. Plain copies check each way.
// Usage: staged_copy ROWS LENGTH PITCH [two-cores | no-pinning | failing-upload | failing-download]
#include <cuda_runtime.h>
#include <sched.h>

#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "cuda/device_buffer.cuh"

namespace {

std::string mishap;
int pinnings = 0;

// So that every machine takes the same paths.
int pretended_affinity(pid_t /*process*/, size_t /*bytes*/, cpu_set_t* cores) {
  CPU_ZERO(cores);
  for (int core = 0; core < (mishap == "two-cores" ? 2 : 16); ++core) CPU_SET(core, cores);
  return 0;
}

cudaError_t pin_unless_refused(void* memory, size_t bytes, unsigned flags) {
  if (mishap == "no-pinning") return cudaErrorMemoryAllocation;
  ++pinnings;
  return cudaHostRegister(memory, bytes, flags);
}

cudaError_t copy_unless_failing(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  constexpr int kCopiesBeforeFailure = 20;  // Midway, when slots are being used again.
  static int copies = 0;
  const bool fails =
      mishap == (kind == cudaMemcpyHostToDevice ? "failing-upload" : "failing-download");
  if (fails && ++copies > kCopiesBeforeFailure) return cudaErrorUnknown;
  return cudaMemcpy(to, from, bytes, kind);
}

}  // namespace

#define sched_getaffinity pretended_affinity
#define cudaHostRegister pin_unless_refused
#define cudaMemcpy copy_unless_failing
#include "../../solutions/staged_copy.cuh"
#undef cudaMemcpy

int main(int argc, char** argv) {
  const size_t rows = std::stoul(argv[1]), length = std::stoul(argv[2]),
               pitch = std::stoul(argv[3]);
  if (argc > 4) mishap = argv[4];
  std::vector<std::uint32_t> values(rows * length), padded(rows * pitch);
  std::iota(values.begin(), values.end(), 1);
  DeviceBuffer<std::uint32_t> device(padded.size());
  device.clear();

  const size_t pitch_bytes = pitch * sizeof(values[0]), row_bytes = length * sizeof(values[0]);
  StagedCopier copier;
  copier.upload_rows(device.data(), pitch_bytes, values.data(), row_bytes, rows);
  device.download(padded.data());
  size_t wrong = 0;
  for (size_t row = 0; row < rows; ++row)
    for (size_t column = 0; column < pitch; ++column)
      wrong += padded[row * pitch + column] != (column < length ? row * length + column + 1 : 0);
  std::printf("wrong on the device: %zu\n", wrong);

  std::vector<std::uint32_t> back(values.size() + 1);
  copier.download_rows(back.data(), device.data(), pitch_bytes, row_bytes, rows);
  wrong = back.back() != 0;
  for (size_t i = 0; i < values.size(); ++i) wrong += back[i] != values[i];
  std::printf("wrong on the host: %zu\npinnings: %d\n", wrong, pinnings);
}
