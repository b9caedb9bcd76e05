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
};

struct GpuSearch {
  std::optional<Gpu> gpu;
  bool has_driver = false;  // If so, a user will want to know why there is no GPU to use.
  std::string why_none;
  std::string remedy;  // Follows "For times, ".
};

// Looks once, at the first device that CUDA_VISIBLE_DEVICES leaves.
const GpuSearch& find_gpu();

// Of the GPU that find_gpu found, or 0 if the driver will not say. Asking makes a context, which is
// too slow for every command to do.
std::size_t free_bytes_on_gpu();

toolchain::Recipe for_gpu(toolchain::Recipe recipe, const Gpu& gpu);

}  // namespace warpbook::profile
