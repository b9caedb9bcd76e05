#include "sim/device/code/program.hpp"

#include <set>

#include "sim/ptx/parse.hpp"

namespace warpbook::sim::gpu {
namespace {

MemoryKind kind_of(const ptx::Variable& variable) {
  if (variable.space == ptx::Space::constant) return MemoryKind::constant;
  return variable.managed ? MemoryKind::managed : MemoryKind::variable;
}

Address allocate_variable(const ptx::Variable& variable, GlobalMemory& memory) {
  Region* region =
      memory.allocate(kind_of(variable), variable.bytes, 0, variable_name(variable.name));
  if (!region)
    throw ptx::Error(variable.ptx_line, "there is no room for " + std::string(variable.name));

  return region->base;
}

void initialise(const Program& program, const ptx::Variable& variable, GlobalMemory& memory) {
  const Address base = program.symbols.at(variable.name).address;
  if (base != 0) {
    memory.fill(base, 0, variable.bytes);
    std::ranges::copy(variable.initial, memory.nearest(base)->data);
  }
  for (const ptx::Relocation& relocation : variable.relocations) {
    const auto symbol = program.symbols.find(relocation.symbol);
    Region* region = memory.nearest(base);
    if (symbol == program.symbols.end() || !region ||
        !region->holds(base + relocation.offset, relocation.bytes) ||
        relocation.first_byte + relocation.bytes > 8)
      throw ptx::Error(variable.ptx_line,
                       "cannot take the address of " + std::string(relocation.symbol));
    const Address value = (symbol->second.address + relocation.addend) >> 8 * relocation.first_byte;
    std::memcpy(region->data + relocation.offset, &value, relocation.bytes);
  }
}

// Notes the functions that a kernel names, directly or not, and adds up all their shared variables.
void survey_kernel(Program& program, const ptx::Function& entry, Kernel& kernel) {
  std::vector<const ptx::Function*>& functions = program.reachable[entry.name] = {&entry};
  std::set<const Program::Symbol*> seen;
  const auto add = [&](const ptx::Variable& variable) {
    if (variable.space == ptx::Space::shared && variable.bytes > 0)
      kernel.static_shared_bytes =
          round_up(kernel.static_shared_bytes, variable.alignment) + variable.bytes;
  };
  const std::function<void(std::string_view)> follow_name = [&](std::string_view name) {
    const auto found = program.symbols.find(name);
    if (found == program.symbols.end() || !seen.insert(&found->second).second) return;
    const Program::Symbol& symbol = found->second;
    if (symbol.function && symbol.function->defined && !symbol.function->is_kernel)
      functions.push_back(symbol.function);
    if (!symbol.variable) return;
    add(*symbol.variable);
    for (const ptx::Relocation& pointer : symbol.variable->relocations) follow_name(pointer.symbol);
  };
  const auto follow = [&](const ptx::Operand& operand) {
    if (operand.kind == ptx::Operand::Kind::symbol) follow_name(operand.name);
  };
  std::size_t next = 0;
  while (next < functions.size()) {  // The list grows meanwhile.
    const ptx::Function& function = *functions[next++];
    for (const ptx::Variable& variable : function.variables) add(variable);
    for (const ptx::Instruction& instruction : function.instructions)
      for (const ptx::Operand& operand : instruction.operands) {
        follow(operand);
        for (const ptx::Operand& element : operand.elements) follow(element);
      }
  }
}

// A kernel that reads nothing can only fill memory, as those that make a thrust::device_vector do.
bool reads_memory(const ptx::Function& function) {
  return std::any_of(
      function.instructions.begin(), function.instructions.end(), [](const ptx::Instruction& each) {
        return each.opcode == "ld" ? !each.has("param") && !each.has("local")
                                   : each.opcode == "atom" || each.opcode == "red" ||
                                         each.opcode == "cp" || each.opcode == "call";
      });
}

// 0 if it has none. The compiler numbers its own constants, such as strings, anew each time.
Address address_in(const Program* other, std::string_view name) {
  if (!other || name.starts_with('$') || name.starts_with("__unnamed")) return 0;
  const auto symbol = other->symbols.find(name);
  return symbol == other->symbols.end() ? 0 : symbol->second.address;
}

}  // namespace

void load_program(Program& program, ptx::Module module, const DeviceOptions& options,
                  GlobalMemory& memory, const Program* optimised) {
  program.is_debug = optimised != nullptr;
  program.module = std::move(module);
  // One in a namespace goes by its mangled name.
  for (ptx::Variable& variable : program.module.variables)
    for (ptx::SourceVariable& source : variable.sources) source.name = variable_name(source.name);
  program.lines = SourceMap(program.module, options.sources, options.own_headers);
  program.shared.resize(kFirstStaticSharedSlot);
  program.shared[kReservedSharedSlot] = {"reserved shared memory", kReservedSharedBytes};

  Address next_function = kFunctionWindow + (optimised ? optimised->functions.size() : 0);
  for (const ptx::Function& function : program.module.functions) {
    const Address known = address_in(optimised, function.name);
    const Address address = known != 0 ? known : next_function++;
    program.symbols[function.name] = {.function = &function, .address = address};
    program.functions[address] = &function;
  }
  std::vector<const ptx::Variable*> fresh;
  for (const ptx::Variable& variable : program.module.variables) {
    Address address = address_in(optimised, variable.name);
    if (address == 0) fresh.push_back(&variable);
    if (address == 0 && variable.space != ptx::Space::shared && !variable.external)
      address = allocate_variable(variable, memory);
    program.symbols[variable.name] = {.variable = &variable, .address = address};
    if (Region* region = address != 0 ? memory.nearest(address) : nullptr)
      region->sources = &variable.sources;
  }
  for (const ptx::Variable* variable : fresh) initialise(program, *variable, memory);
}

void reset_variables(const Program& program, GlobalMemory& memory) {
  for (const ptx::Variable& variable : program.module.variables)
    initialise(program, variable, memory);
}

std::vector<ptx::SourceVariable> own_sources(const Program& program,
                                             const ptx::Variable& variable) {
  std::vector<ptx::SourceVariable> own = variable.sources;
  std::erase_if(own, [&](const auto& source) { return !program.lines.is_own(source.file); });
  return own;
}

std::vector<KernelParameter> parameter_layout(const ptx::Function& kernel) {
  std::vector<KernelParameter> layout;
  std::size_t end = 0;
  for (std::uint32_t i = 0; i < kernel.parameter_count; ++i) {
    const ptx::Variable& parameter = kernel.variables[kernel.result_count + i];
    layout.push_back({round_up(end, parameter.alignment), parameter.bytes});
    end = layout.back().offset + parameter.bytes;
  }
  return layout;
}

const Kernel* describe_kernel(Program& program, std::string_view symbol) {
  if (const auto known = program.kernels.find(symbol); known != program.kernels.end())
    return &known->second;
  const auto found = program.symbols.find(symbol);
  const ptx::Function* function = found == program.symbols.end() ? nullptr : found->second.function;
  if (!function || !function->is_kernel || !function->defined) return nullptr;

  Kernel kernel{std::string(symbol), function_name(symbol), parameter_layout(*function)};
  if (!kernel.parameters.empty())
    kernel.parameter_bytes = kernel.parameters.back().offset + kernel.parameters.back().size;
  survey_kernel(program, *function, kernel);
  const std::string other_file = program.lines.other_file_of(*function);
  if (reads_memory(*function)) kernel.library_file = other_file;
  kernel.is_library = !other_file.empty() && !program.lines.is_own(other_file);
  kernel.resources = program.resources[std::string(ptx::without_file(symbol))];
  kernel.resources.instructions = function->instructions.size() + 1;
  for (const auto& [directive, extents] : function->directives) {
    if (directive != "maxntid" && directive != "reqntid") continue;
    kernel.max_threads = 1;
    for (const std::uint64_t extent : extents) kernel.max_threads *= extent;
  }
  return &(program.kernels[function->name] = std::move(kernel));
}

Address shared_address(Program& program, const ptx::Variable& variable) {
  if (variable.bytes == 0) return slot_address(kDynamicSharedSlot);
  if (variable.bytes > kMaxSlotBytes || program.shared.size() == kSlotCount)
    throw ptx::Error(variable.ptx_line, "too much shared memory: " + std::string(variable.name));
  const auto [entry, added] = program.shared_slots.try_emplace(&variable, program.shared.size());
  if (added)
    program.shared.push_back(
        {variable_name(variable.name), variable.bytes, false, own_sources(program, variable)});
  return slot_address(entry->second);
}

}  // namespace warpbook::sim::gpu
