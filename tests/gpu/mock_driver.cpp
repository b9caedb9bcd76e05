// A libcuda.so.1 that describes the machine which the environment asks for, and can run nothing.
#include <cuda.h>

#include <cstdio>
#include <cstdlib>

namespace {

int setting(const char* name) {
  const char* const value = std::getenv(name);
  if (value == nullptr) std::abort();
  return static_cast<int>(std::strtol(value, nullptr, 10));
}

}  // namespace

CUresult cuInit(unsigned) { return static_cast<CUresult>(setting("MOCK_INIT_STATUS")); }

// The toolkit's own stub library knows no words for its error either.
CUresult cuGetErrorString(CUresult error, const char** words) {
  *words = error == CUDA_ERROR_NO_DEVICE ? "no CUDA-capable device is detected" : nullptr;
  return *words != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDriverGetVersion(int* version) {
  *version = setting("MOCK_DRIVER_VERSION");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int capacity, CUdevice) {
  std::snprintf(name, capacity, "Mock GPU");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  const int architecture = setting("MOCK_ARCHITECTURE");
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
    *value = architecture / 10;
  else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
    *value = architecture % 10;
  else if (attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
    *value = 132;
  else
    return CUDA_ERROR_INVALID_VALUE;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext*, CUdevice) { return CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRelease(CUdevice) { return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext) { return CUDA_SUCCESS; }

CUresult cuMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  *free_bytes = size_t{1} << 30;
  *total_bytes = size_t{16} << 30;
  return CUDA_SUCCESS;
}
