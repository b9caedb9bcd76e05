// Finds the indices in `tile[y][x]` and `nodes[i].edges[k]`. Debug PTX adds each to the address by itself,
// scaled by its element's size, so following the types tells which array it is an index into.
//
// `((float*)tile)[i]` looks the same as `tile[0][i]`, and so neither is checked.
#include "sim/device/code/source_notes.hpp"

namespace warpbook::sim::gpu {
namespace {

using Type = ptx::SourceType;
using OperandKind = ptx::Operand::Kind;

// What a register points to.
struct Target {
  const Type* type = nullptr;  // Null if that is not known.
  std::uint64_t offset = 0;
  bool is_one_of_many = false;  // It comes from a pointer, to which an index may be added.
  int depth = 0;                // The indices so far, of which the last may be of a member.
  std::string name;             // Of the variable, or of that member.
  int rows = 0;                 // The indices since that name.
  const ptx::SourceVariable* root = nullptr;
  const ptx::SourceVariable* extern_array = nullptr;
  std::vector<std::pair<Row, Subscript>> subscripts;

  void enter(const Type::Member& member) {
    type = member.type;
    offset -= member.offset;
    if (!member.name.empty()) name = "the member " + member.name;
    rows = 0;
    ++depth;
  }
  void enter_element() {
    type = type->element;
    offset %= type->bytes;
    ++rows;
    ++depth;
  }
};

Target behind(const Type* pointer) {
  if (!pointer || pointer->kind != Type::Kind::pointer || pointer->element->bytes == 0) return {};
  return {.type = pointer->element, .is_one_of_many = true, .name = "an array"};
}

bool has_elements(const Type& type) {
  return type.kind == Type::Kind::array && type.element->bytes != 0;
}

// The type of the eight bytes there, if they are a pointer.
const Type* pointer_in(Target target) {
  if (target.type && target.is_one_of_many) target.offset %= target.type->bytes;
  while (target.type && target.type->kind != Type::Kind::pointer) {
    const Type::Member* member = target.type->member_at(target.offset);
    if (!member && !has_elements(*target.type)) return nullptr;
    member ? target.enter(*member) : target.enter_element();
  }
  return target.type;
}

// False if no array there has elements of that size.
bool add_index(Target& target, Row index, std::uint64_t stride) {
  if (std::exchange(target.is_one_of_many, false)) {
    const bool is_element = stride == target.type->bytes;
    if (!is_element && target.type->kind == Type::Kind::array && target.offset < target.type->bytes)
      return false;
    target.offset %= target.type->bytes;
    target.depth = target.rows = 1;
    if (is_element) return true;
  }
  while (!has_elements(*target.type) || target.type->element->bytes != stride) {
    if (const Type::Member* member = target.type->member_at(target.offset)) {
      target.enter(*member);
      continue;
    }
    if (!has_elements(*target.type) || target.type->element->bytes < stride) return false;
    const Type& element = *target.type->element;
    if (element.kind == Type::Kind::array && target.offset < element.bytes) return false;
    target.enter_element();
  }
  // An array of one element often stands for a longer one.
  if (target.type->count > 1)
    target.subscripts.emplace_back(
        index, Subscript{static_cast<std::int64_t>(target.offset / stride), target.type->count,
                         target.rows > 0 ? "a row of " + target.name : target.name, target.root,
                         target.depth == 0});
  target.enter_element();
  return true;
}

class SubscriptFinder {
 public:
  SubscriptFinder(const Program& program, Routine& routine)
      : program_(program), function_(*routine.function), routine_(routine) {
    for (const ptx::SourceVariable& variable : function_.source_variables)
      for (const std::uint32_t index : variable.registers)
        targets_[index] = behind(declared_[index] = variable.type);
  }

  void find() {
    for (Op& op : routine_.ops) {
      if (op.source && op.guard != kNoRow) is_in_compilers_loop_ = is_constant(op.guard);
      if (!op.source || op.source->operands.size() < 2) continue;
      if (op.line != kNoLine) note_use(op);
      const ptx::Operand& result = op.source->operands[0];
      if (result.kind != OperandKind::reg) continue;
      definitions_[result.index] = op.source;
      Target target = target_made_by(*op.source);
      if (declared_.contains(result.index))
        targets_[result.index].extern_array = target.extern_array;
      else
        targets_[result.index] = std::move(target);
    }
  }

 private:
  // nvcc copies or clears a large struct in a loop over its words, which runs through all members.
  // The branch that would skip such a loop has a constant guard, and the next one ends it.
  bool is_constant(Row guard) {
    const ptx::Instruction* made = definitions_[guard];
    return made && made->mnemonic == "mov.pred" && made->operands[1].kind == OperandKind::integer;
  }

  static Target in_variable(const ptx::Variable& variable, std::uint64_t offset) {
    const bool is_extern = variable.space == ptx::Space::shared && variable.bytes == 0;
    for (const ptx::SourceVariable& source : variable.sources)
      if (is_extern || offset - source.offset < source.type->bytes)
        return {.type = source.type,
                .offset = offset - source.offset,
                .name = source.name,
                .root = &source,
                .extern_array = is_extern ? &source : nullptr};
    return {};
  }

  Target target_of(const ptx::Operand& operand, std::uint64_t offset = 0) {
    if (operand.kind == OperandKind::address && operand.elements.size() == 1)
      return target_of(operand.elements[0], operand.value);
    if (operand.kind == OperandKind::variable)
      return in_variable(function_.variables[operand.index], operand.value + offset);
    if (const auto symbol = program_.symbols.find(operand.name);
        operand.kind == OperandKind::symbol && symbol != program_.symbols.end() &&
        symbol->second.variable)
      return in_variable(*symbol->second.variable, operand.value + offset);
    if (operand.kind != OperandKind::reg) return {};
    if (operand.name == "%SP")
      for (const ptx::Variable& variable : function_.variables)
        if (variable.name.starts_with("__local_depot")) return in_variable(variable, offset);
    Target target = targets_[operand.index];
    target.offset += offset;
    if (static_cast<std::int64_t>(target.offset) < 0) return {.extern_array = target.extern_array};
    return target;
  }

  // The index that a register holds a multiple of, and the factor.
  std::pair<Row, std::uint64_t> scaled_index(std::uint32_t index) {
    const ptx::Instruction* made = definitions_[index];
    if (made && made->operands.size() == 3 && made->operands[1].kind == OperandKind::reg &&
        made->operands[2].kind == OperandKind::integer) {
      const std::uint64_t number = made->operands[2].value;
      if (made->mnemonic == "shl.b64") return {made->operands[1].index, Word{1} << number % 64};
      if (made->mnemonic == "mul.lo.s64" && number != 0) return {made->operands[1].index, number};
    }
    return {index, 1};
  }

  Target target_made_by(const ptx::Instruction& instruction) {
    const std::vector<ptx::Operand>& operands = instruction.operands;
    if (instruction.opcode == "ld") return behind(pointer_in(target_of(operands[1])));
    if (instruction.opcode == "mov" || instruction.opcode == "cvta" ||
        instruction.mnemonic == "cvt.u64.u32")
      return target_of(operands[1]);
    if (instruction.opcode != "add" || operands.size() != 3) return {};
    if (operands[2].kind == OperandKind::integer) return target_of(operands[1], operands[2].value);
    Target target = target_of(operands[1]);
    if (!target.type || operands[2].kind != OperandKind::reg)
      return {.extern_array = target.extern_array};
    const auto [index, stride] = scaled_index(operands[2].index);
    if (!add_index(target, index, stride)) target.type = nullptr;
    return target;
  }

  void note_use(Op& op) {
    const ptx::Instruction& instruction = *op.source;
    const bool is_store = instruction.opcode == "st";
    if (!is_store && instruction.opcode != "ld" && instruction.opcode != "atom") return;
    const bool is_passed = is_store && instruction.has("param");
    const Target target = target_of(instruction.operands[is_store && !is_passed ? 0 : 1]);
    if (target.extern_array && (is_store || !instruction.has("param")))
      notes_of(op).extern_array = target.extern_array;
    if (is_in_compilers_loop_) return;
    for (const auto& [row, subscript] : target.subscripts) {
      notes_of(op).subscripts.push_back(subscript);
      op.watched.push_back(row);
    }
  }

  const Program& program_;
  const ptx::Function& function_;
  Routine& routine_;
  bool is_in_compilers_loop_ = false;
  // These are by register.
  std::map<std::uint32_t, Target> targets_;
  std::map<std::uint32_t, const Type*> declared_;
  std::map<std::uint32_t, const ptx::Instruction*> definitions_;
};

}  // namespace

void find_subscripts(const Program& program, Routine& routine) {
  if (routine.ops.front().line != kNoLine) SubscriptFinder(program, routine).find();
}

}  // namespace warpbook::sim::gpu
