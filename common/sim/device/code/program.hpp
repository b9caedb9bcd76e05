// A loaded module: where its variables are, what its kernels take, and its decoded functions.
#pragma once

#include <deque>

#include "sim/device/code/routine.hpp"
#include "sim/device/code/source_map.hpp"
#include "sim/device/launch.hpp"
#include "sim/device/memory/global_memory.hpp"

namespace warpbook::sim::gpu {

struct Program {
  struct Symbol {
    const ptx::Variable* variable = nullptr;
    const ptx::Function* function = nullptr;
    Address address = 0;  // 0 for shared variables, and for those defined in no file.
  };

  bool is_debug = false;  // Then a line is kNoLine unless it is the user's own.
  ptx::Module module;
  SourceMap lines;
  std::unordered_map<std::string_view, Symbol> symbols;
  std::map<Address, const ptx::Function*> functions;
  std::map<std::string, Resources> resources;
  std::map<std::string_view, Kernel> kernels;
  // By kernel: itself, and the functions that it may call.
  std::map<std::string_view, std::vector<const ptx::Function*>> reachable;
  std::map<const ptx::Function*, const Routine> routines;  // Decoded when first needed.
  std::uint32_t op_count = 0;
  std::deque<SlotVariable> shared;  // By slot.
  std::map<const ptx::Variable*, std::uint32_t> shared_slots;
};

// Allocates and initialises the module's variables. Throws ptx::Error. Debug PTX comes with its
// `optimised` twin, and has the same variables and the same addresses of functions.
void load_program(Program& program, ptx::Module module, const DeviceOptions& options,
                  GlobalMemory& memory, const Program* optimised = nullptr);
void reset_variables(const Program& program, GlobalMemory& memory);

// Those of the source's variables in it that the user declared.
std::vector<ptx::SourceVariable> own_sources(const Program& program, const ptx::Variable& variable);

const Kernel* describe_kernel(Program& program, std::string_view symbol);
std::vector<KernelParameter> parameter_layout(const ptx::Function& kernel);

// Within shared memory, not generic. Throws ptx::Error if the variable cannot be placed.
Address shared_address(Program& program, const ptx::Variable& variable);

// Decodes the function the first time. An instruction that cannot be decoded becomes an op that
// stops the launch and says why.
const Routine& routine_for(Program& program, const ptx::Function& function);

// Whether the kernel, or a function that it may call, has a device fence or an atomic load.
bool watches_other_blocks(Program& program, const Kernel& kernel);

}  // namespace warpbook::sim::gpu
