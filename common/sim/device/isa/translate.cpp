#include <ranges>

#include "sim/device/code/flow_graph.hpp"
#include "sim/device/code/source_notes.hpp"
#include "sim/device/isa/families.hpp"
#include "sim/ptx/parse.hpp"

namespace warpbook::sim::gpu {
namespace {

// clang-format off
constexpr std::pair<std::string_view, void (*)(Decoder&)> kOpcodes[] = {
    {"ld", decode_load}, {"ldu", decode_load}, {"st", decode_store},
    {"cvta", decode_address_conversion}, {"isspacep", decode_space_test}, {"prefetch", decode_hint},
    {"prefetchu", decode_hint}, {"griddepcontrol", decode_hint}, {"atom", decode_atomic},
    {"red", decode_atomic}, {"membar", decode_fence}, {"fence", decode_fence},
    {"bra", decode_branch}, {"brx", decode_indexed_branch}, {"trap", decode_trap},
    {"brkpt", decode_trap}, {"nanosleep", decode_sleep}, {"call", decode_call},
    {"ret", decode_return}, {"exit", decode_exit}, {"bar", decode_barrier},
    {"barrier", decode_barrier}, {"shfl", decode_shuffle}, {"vote", decode_vote},
    {"match", decode_match}, {"redux", decode_reduction}, {"elect", decode_election},
    {"activemask", decode_active_mask}, {"ldmatrix", decode_matrix_move},
    {"stmatrix", decode_matrix_move}, {"wmma", decode_wmma}, {"cp", decode_async_copy},
    {"mbarrier", decode_mbarrier},
};
// clang-format on

void decode(Decoder& decoder) {
  for (const auto& [opcode, decode_family] : kOpcodes) {
    if (opcode != decoder.instruction.opcode) continue;
    decode_family(decoder);
    return decoder.finish();
  }
  if (!decode_local_array_address(decoder) && !decode_clock(decoder) && !decode_arithmetic(decoder))
    decoder.fail("this instruction is not supported");
}

void refuse(Warp& warp, const Op& op, Lanes) {
  const Thread thread{warp, op, first_lane(warp.path.lanes)};
  stop({Mistake::unsupported, thread, 0, warp.path.frame->routine->problems[op.mode]},
       Fault::unsupported);
}

void assign_and_tell(Warp& warp, const Op& op, Lanes lanes) {
  op.notes->plain(warp, op, lanes);
  announce(*warp.grid, Assignment{warp, op, lanes});
}

void tell_and_arrive(Warp& warp, const Op& op, Lanes lanes) {
  announce(*warp.grid, Arrival{warp, op, lanes});
  op.notes->plain(warp, op, lanes);
}

void tell_and_repeat(Warp& warp, const Op& op, Lanes lanes) {
  announce(*warp.grid, Repetition{warp, op});
  repeat(warp, op, lanes);
}

LineId own_call_around(SourceMap& lines, const ptx::Function& function,
                       const ptx::Instruction& instruction) {
  const std::size_t at = &instruction - function.instructions.data();
  for (const auto& call : std::views::reverse(function.inlined_calls))
    if (call.first <= at && at < call.end && lines.is_own(call.file))
      return lines.line_in(call.file, call.line);
  return kNoLine;
}

Op translate(Translation& translation, const ptx::Instruction& instruction) {
  Op op;
  try {
    Decoder decoder(translation, instruction, op);
    decode(decoder);
  } catch (const ptx::Error& error) {
    op = {.run = refuse, .flow = Op::Flow::leave};
    op.mode = translation.routine.problems.size();
    translation.routine.problems.emplace_back(error.what());
  }
  if (instruction.guard) {
    op.guard = instruction.guard->index;
    op.guard_negated = instruction.guard->negated;
  }
  op.source = &instruction;
  op.line = translation.program.lines.line_of(translation.function, instruction);
  if (Program& program = translation.program;
      program.is_debug && !program.lines.is_own(program.lines[op.line].file))
    op.line = own_call_around(program.lines, translation.function, instruction);
  op.place = place_of(translation.function, instruction);
  return op;
}

// Code that the compiler gave no line of its own goes with the code before it.
void spread_lines(std::vector<Op>& ops) {
  for (std::size_t at = 1; at < ops.size(); ++at)
    if (ops[at].line == kNoLine) ops[at].line = ops[at - 1].line;
  for (std::size_t at = ops.size() - 1; at-- > 0;)
    if (ops[at].line == kNoLine) ops[at].line = ops[at + 1].line;
}

}  // namespace

const Routine& routine_for(Program& program, const ptx::Function& function) {
  if (const auto known = program.routines.find(&function); known != program.routines.end())
    return known->second;
  Routine routine{.function = &function};
  for (const ptx::Variable& variable : function.variables)
    routine.locals.push_back({.bytes = variable.bytes,
                              .is_parameter = variable.space == ptx::Space::param,
                              .sources = own_sources(program, variable)});

  Translation translation{program, function, routine};
  find_local_arrays(translation);
  routine.ops.reserve(function.instructions.size() + 1);
  for (const ptx::Instruction& instruction : function.instructions)
    routine.ops.push_back(translate(translation, instruction));
  routine.ops.push_back({.run = return_to_caller, .flow = Op::Flow::leave});
  spread_lines(routine.ops);

  std::vector<int> widths;
  widths.reserve(translation.sink_row() + 1);
  for (const ptx::Register& row : function.registers) widths.push_back(ptx::bits_of(row.type));
  widths.resize(translation.sink_row() + 1, 1);
  if (program.is_debug)
    add_source_notes(program, routine, assign_and_tell, tell_and_arrive);
  else
    recognise_idioms(routine.ops, widths.size());
  lay_out(routine.ops, jump, program.is_debug ? tell_and_repeat : repeat);
  allocate_rows(routine, widths);
  if (program.is_debug) finish_source_notes(program, routine);
  for (Op& op : routine.ops) op.id = program.op_count++;
  return program.routines.emplace(&function, std::move(routine)).first->second;
}

bool watches_other_blocks(Program& program, const Kernel& kernel) {
  return std::ranges::any_of(program.reachable.at(kernel.symbol), [&](const ptx::Function* each) {
    return routine_for(program, *each).watches_other_blocks;
  });
}

}  // namespace warpbook::sim::gpu
