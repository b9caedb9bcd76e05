#include "profile/gpu.hpp"

#include <cuda.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <array>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::profile {
namespace {

// CUDA numbers its version 12.4 as 12040.
constexpr int major_version(int version) { return version / 1000; }
constexpr int kToolkit = major_version(CUDA_VERSION);

GpuSearch unusable(std::string why, std::string remedy) {
  return {.has_driver = true, .why_none = std::move(why), .remedy = std::move(remedy)};
}

bool toolkit_compiles_for(const Gpu& gpu) {
  const io::Completion list =
      io::run({.arguments = {toolchain::installation().nvcc, "--list-gpu-code"}});
  return list.output.find(fmt::format("sm_{}\n", gpu.architecture)) != std::string::npos;
}

// A driver may list a card on which the runtime cannot start: one that is full or reserved, or
// whose kernel module does not match the libraries.
std::optional<std::string> why_no_kernel_runs(const Gpu& gpu) {
  const toolchain::Build trial = toolchain::compile(
      for_gpu({.source = toolchain::installation().root / "common/profile/gpu_trial.cu"}, gpu));
  if (!trial.succeeded)
    return fmt::format("nvcc cannot build for the {} ({})", gpu.name, io::trim(trial.messages));
  const io::Completion run =
      io::run({.arguments = {trial.program.executable}, .time_limit = std::chrono::minutes{2}});
  if (run.succeeded()) return std::nullopt;
  return fmt::format("the CUDA runtime cannot start on the {} ({})", gpu.name,
                     run.output.empty() ? run.describe() : std::string(io::trim(run.output)));
}

std::string remedy_for_driver() {
  if (is_wsl())
    return "install or update NVIDIA's driver in Windows, and then run wsl --shutdown there.\n"
           "Install no driver inside WSL 2: its libcuda.so.1 has to be the one in "
           "/usr/lib/wsl/lib.";
  return "see what nvidia-smi says, and whether CUDA_VISIBLE_DEVICES hides the card.\n"
         "On a cluster, ask for a GPU in the job. After an update of the driver, restart.";
}

GpuSearch judge(const Gpu& gpu, int driver_version) {
  const std::string card = fmt::format("the {} has compute capability {}.{}", gpu.name,
                                       gpu.architecture / 10, gpu.architecture % 10);
  const std::string& toolkit = toolchain::installation().nvcc_version;
  if (gpu.architecture < toolchain::kBaselineArchitecture)
    return unusable(card + ", and the labs need 7.5",
                    "use a T4, an RTX 20 series or a later card.");

  // Only a driver's compiler of PTX needs the toolkit's minor version, and stages go to a GPU as
  // machine code.
  if (const int driver = major_version(driver_version); driver < kToolkit)
    return unusable(
        fmt::format("the NVIDIA driver supports CUDA {}.{}, and the toolkit is {}", driver,
                    driver_version % 1000 / 10, toolkit),
        fmt::format(
            "update the driver{}{}", is_wsl() ? " in Windows" : "",
            driver == 12 ? ", or change to CUDA 12: WARPBOOK_CUDA=12 ./warpbook doctor" : "."));

  if (!toolkit_compiles_for(gpu))
    return unusable(fmt::format("{}, which is too new for nvcc {}", card, toolkit),
                    kToolkit == 12
                        ? "change to CUDA 13: WARPBOOK_CUDA=13 ./warpbook doctor"
                        : "install a newer CUDA Toolkit, and remove build/ and .toolchain/.");

  if (const auto why = why_no_kernel_runs(gpu))
    return unusable(*why, remedy_for_driver() + "\nAnother program may be holding the card.");
  return {.gpu = gpu, .has_driver = true};
}

// The driver's library is loaded by name, so that Warpbook starts on a machine without it.
void* driver_library() {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  return library;
}

template <class... Parameters>
CUresult call(const char* name, Parameters... arguments) {
  return reinterpret_cast<CUresult (*)(Parameters...)>(dlsym(driver_library(), name))(arguments...);
}

GpuSearch search() {
  if (driver_library() == nullptr)
    return {.why_none = "no NVIDIA driver is installed",
            .remedy =
                is_wsl() ? remedy_for_driver()
                         : "use a machine with an NVIDIA card of compute capability 7.5 or later."};

  CUdevice device = 0;
  CUresult status = call("cuInit", 0U);
  if (status == CUDA_SUCCESS) status = call("cuDeviceGet", &device, 0);
  if (status != CUDA_SUCCESS) {
    const char* cause = nullptr;
    call("cuGetErrorString", status, &cause);
    return unusable(
        fmt::format("the NVIDIA driver offers no GPU ({})",
                    cause != nullptr ? cause : fmt::format("error {}", static_cast<int>(status))),
        remedy_for_driver());
  }
  std::array<char, 256> name{};
  int major = 0;
  int minor = 0;
  int multiprocessors = 0;
  int driver_version = 0;
  call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), device);
  call("cuDeviceGetAttribute", &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  call("cuDeviceGetAttribute", &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  call("cuDeviceGetAttribute", &multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
  call("cuDriverGetVersion", &driver_version);
  return judge({name.data(), 10 * major + minor, multiprocessors}, driver_version);
}

}  // namespace

const GpuSearch& find_gpu() {
  static const GpuSearch found = search();
  return found;
}

void require_working_gpu() {
  if (const auto why = why_no_kernel_runs(find_gpu().gpu.value())) throw SystemError(*why);
}

bool is_wsl() {
  return std::filesystem::exists("/dev/dxg") || std::filesystem::exists("/usr/lib/wsl");
}

std::size_t free_bytes_on_gpu() {
  CUdevice device = 0;
  CUcontext context = nullptr;
  call("cuDeviceGet", &device, 0);
  if (call("cuDevicePrimaryCtxRetain", &context, device) != CUDA_SUCCESS) return 0;
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  call("cuCtxSetCurrent", context);
  call("cuMemGetInfo_v2", &free_bytes, &total_bytes);
  // A cluster's card may allow only one context, and the stage needs it.
  call("cuDevicePrimaryCtxRelease_v2", device);
  return free_bytes;
}

toolchain::Recipe for_gpu(toolchain::Recipe recipe, const Gpu& gpu) {
  recipe.architecture = gpu.architecture;
  recipe.is_for_simulator = false;
  return recipe;
}

}  // namespace warpbook::profile
