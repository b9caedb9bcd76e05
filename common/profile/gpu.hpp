// Finds out whether this machine has a GPU that the toolkit's programs can run on.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "toolchain/compile.hpp"

namespace warpbook::profile {

struct Gpu {
  std::string name;
  int architecture = 0;  // 90 for compute capability 9.0.
  int multiprocessors = 0;
};

struct GpuSearch {
  std::optional<Gpu> gpu;
  bool has_driver = false;  // If so, a user will want to know why there is no GPU to use.
  std::string why_none;
  std::string remedy;  // Follows "For times, ".
};

// Looks once, at the first device that CUDA_VISIBLE_DEVICES leaves, and runs a kernel on it.
const GpuSearch& find_gpu();

// For after a program has failed on the GPU that find_gpu found. Throws SystemError if an empty
// kernel now fails too, as when another job has taken the card.
void require_working_gpu();

// Whether this is the Windows Subsystem for Linux, where the GPU's driver belongs to Windows.
bool is_wsl();

// Of the GPU that find_gpu found, or 0 if the driver will not say.
std::size_t free_bytes_on_gpu();

toolchain::Recipe for_gpu(toolchain::Recipe recipe, const Gpu& gpu);

}  // namespace warpbook::profile
