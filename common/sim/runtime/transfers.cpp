#include "sim/runtime/transfers.hpp"

#include <fmt/core.h>

#include "io/plural.hpp"
#include "sim/runtime/allocations.hpp"
#include "sim/runtime/work.hpp"

namespace warpbook::sim {
namespace {

// One end of a copy, or the target of a fill.
struct End {
  const char* role = nullptr;  // "source" or "destination"
  Region region;
  const Allocation* allocation = nullptr;  // Null for pageable host memory.
  std::uint64_t span = 0;                  // Of that, from its first byte to its last.

  Address row(std::size_t y, std::size_t z) const {
    return address_of(region.start) + y * region.row_pitch + z * region.slice_pitch;
  }
  bool pageable() const { return allocation == nullptr; }
  bool device_only() const { return !pageable() && !host_can_reach(allocation->kind); }
  bool lives_on_device() const {
    return device_only() || (!pageable() && allocation->kind == MemoryKind::managed);
  }
};

struct Direction {
  bool from_device = false;
  bool to_device = false;
};

void blame(Runtime& state, const End& end, const std::string& problem, std::string advice) {
  const bool freed = !end.pageable() && end.allocation->freed;
  blame_caller(state,
               {.kind = freed ? FindingKind::bad_pointer : FindingKind::bad_copy,
                .message = fmt::format("{}: the {} {}", freed ? "bad pointer" : "bad copy",
                                       end.role, problem),
                .sites = end.pageable() ? std::vector<Site>{} : history_of(*end.allocation),
                .advice = std::move(advice)},
               "the host asks");
}

[[noreturn]] void refuse(Runtime& state, const End& end, const std::string& problem,
                         std::string advice, cudaError_t error = cudaErrorInvalidValue) {
  blame(state, end, problem, std::move(advice));
  throw Refusal{error};
}

End checked_end(Runtime& state, const char* role, Region region, Shape shape,
                cudaError_t pitch_error) {
  const End end{role, region, state.device.find_allocation(address_of(region.start))};
  if (region.start == nullptr)
    refuse(state, end, "is a null pointer", "Was it allocated, and did that succeed?");
  if (shape.height > 1 && region.row_pitch < shape.width)
    refuse(state, end,
           fmt::format("has a pitch of {} for rows of {}", io::counted(region.row_pitch, "byte"),
                       shape.width),
           "Both the pitch and the width are in bytes.", pitch_error);
  if (const auto size = static_cast<std::int64_t>(shape.width); size < 0)
    refuse(state, end, fmt::format("is given a size of {} bytes", size),
           "A size cannot be negative. Does this piece start past the end of the data, or has an "
           "int overflowed?");
  using Wide = unsigned __int128;
  const Wide reach = Wide{region.row_pitch} * (shape.height - 1) + shape.width;
  const Wide most = ~std::uint64_t{0};
  const std::uint64_t span =
      std::min(std::min(reach, most) + Wide{region.slice_pitch} * (shape.depth - 1), most);
  if (end.pageable()) return {role, region, nullptr, span};

  const Allocation& memory = *end.allocation;
  if (memory.freed) refuse(state, end, "has been freed", "Free memory after its last use.");
  if (!memory.holds(end.row(0, 0), span))
    refuse(state, end,
           fmt::format("is {} of {}, too small for {} at offset {}", describe_memory(memory),
                       io::counted(memory.size, "byte"), io::counted(span, "byte"),
                       static_cast<std::int64_t>(end.row(0, 0) - memory.address)),
           "Sizes are in bytes. Is a sizeof missing from the allocation, or one too many here?");
  return end;
}

void require_on_device(Runtime& state, const End& end) {
  if (!end.pageable()) return;
  if (state.variables.contains(end.region.start))
    refuse(state, end, "is the host's name for a device variable, not its address",
           "Use cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress.");
  // A variable that holds a device pointer, and not what that points to.
  if (const Allocation* meant =
          state.device.find_allocation(host::buffer_at(end.row(0, 0)).first_word);
      meant != nullptr && !meant->freed)
    refuse(state, end, "is the address of a pointer, and not the pointer itself",
           "Only cudaMalloc takes &pointer, since it has to set it. Leave out the & here.");
  refuse(state, end, "should be on the device but is host memory",
         "The destination comes first, then the source. Check their order and the direction.");
}

void require_room_on_host(Runtime& state, const End& end, Shape shape) {
  if (!end.pageable()) return;
  const host::Buffer buffer = host::buffer_at(end.row(0, 0));
  const std::uint64_t room = buffer.start + buffer.bytes - end.row(0, 0);
  if (buffer.start == 0 || end.span <= room) return;
  Finding finding{FindingKind::bad_copy,
                  fmt::format("bad copy: the {} has room for {} on the host, too few for {}",
                              end.role, io::counted(room, "byte"), io::counted(end.span, "byte")),
                  {},
                  "Sizes are in bytes. Is a sizeof missing from the host's buffer, or is the count "
                  "or the type here another?"};
  if (shape.height > 1)
    finding.advice = "Each side has a pitch of its own. Is the host's the length of its own rows?";
  if (buffer.allocated_by != 0)
    finding.sites = {{host_line(state.recorder.tag_of({buffer.allocated_by})),
                      "allocated, " + io::counted(buffer.bytes, "byte")}};
  else if (room == sizeof(void*) || room == sizeof(std::vector<char>))
    finding.advice =
        "Was the address of the pointer or of the vector passed? Pass the pointer itself, "
        "with no &, or the vector's data().";
  blame_caller(state, std::move(finding), "the host asks");
  throw Refusal{cudaErrorInvalidValue};
}

Direction checked_direction(Runtime& state, const End& to, const End& from, cudaMemcpyKind kind) {
  if (kind == cudaMemcpyDefault) return {from.lives_on_device(), to.lives_on_device()};
  const Direction direction{kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice,
                            kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice};
  if (direction.to_device) require_on_device(state, to);
  if (direction.from_device) require_on_device(state, from);
  // The real runtime lets this mistake pass, though it does not promise to.
  for (const auto& [end, on_device] :
       {std::pair{to, direction.to_device}, std::pair{from, direction.from_device}})
    if (!on_device && end.device_only())
      blame(state, end, "should be on the host but is device memory",
            "The direction must name where the pointers are, or be cudaMemcpyDefault.");
  return direction;
}

// Rows that follow one another without a gap become one row.
Shape flattened(Shape shape, Region first, Region second) {
  const auto dense = [&](Region region) {
    return (shape.height == 1 || region.row_pitch == shape.width) &&
           (shape.depth == 1 || region.slice_pitch == shape.width * shape.height);
  };
  return dense(first) && dense(second) ? Shape{shape.bytes()} : shape;
}

void for_each_row(Shape shape, const std::function<void(std::size_t, std::size_t)>& visit) {
  for (std::size_t z = 0; z < shape.depth; ++z)
    for (std::size_t y = 0; y < shape.height; ++y) visit(y, z);
}

void add_footprints(std::vector<Footprint>& all, const End& end, Shape shape, bool written) {
  if (end.pageable()) return;
  for_each_row(shape, [&](std::size_t y, std::size_t z) {
    all.push_back({end.allocation, end.row(y, z), end.row(y, z) + shape.width, written});
  });
}

void check_overlap(Runtime& state, const End& to, const End& from, Shape shape) {
  const Address first = std::min(to.row(0, 0), from.row(0, 0));
  const Address distance = std::max(to.row(0, 0), from.row(0, 0)) - first;
  if (to.allocation == from.allocation && distance > 0 && distance < shape.width)
    blame(state, to, "overlaps the source",
          "A copy may move bytes in any order. Use a second buffer.");
}

void warn_of_unset_bytes(Runtime& state, const Allocation& memory, Address first, HostTag caller) {
  if (state.written_by_libraries.contains(&memory)) return;
  std::vector<Site> sites = history_of(memory);
  sites.insert(sites.begin(), {host_line(caller), "the host downloads"});
  state.recorder.warn(
      {.kind = FindingKind::unset_download,
       .message =
           fmt::format("uninitialized: byte {} of {} is copied to the host but was never set",
                       first - memory.address, describe_memory(memory)),
       .sites = std::move(sites),
       .advice = memory.is_padding(first - memory.address)
                     ? advice_for_padding(memory)
                     : "Does a kernel write every element that the host goes on to use?"});
}

std::vector<Footprint> move_bytes(Runtime& state, const End& to, const End& from, Shape shape,
                                  HostTag caller) {
  state.copying = true;
  for_each_row(shape, [&](std::size_t y, std::size_t z) {
    const auto unset =
        state.crossing
            ? state.crossing->copy({to.allocation, to.row(y, z)}, {from.allocation, from.row(y, z)},
                                   shape.width, caller)
            : state.device.copy(to.row(y, z), from.row(y, z), shape.width);
    if (!unset || !from.device_only() || to.device_only()) return;
    if (auto finding = state.device.check_download(from.row(y, z), shape.width, caller))
      state.recorder.report(std::move(*finding));
    else
      warn_of_unset_bytes(state, *from.allocation, from.row(y, z) + *unset, caller);
  });
  if (state.real_card) state.real_card->end_rows();
  state.copying = false;
  std::vector<Footprint> footprints;
  add_footprints(footprints, from, shape, false);
  add_footprints(footprints, to, shape, true);
  return footprints;
}

// Nothing for a copy within the host.
std::optional<Operation> record_copy(Recorder& recorder, HostTag caller, Direction direction,
                                     std::uint64_t bytes) {
  if (!direction.from_device && !direction.to_device) return std::nullopt;
  const bool within_device = direction.from_device && direction.to_device;
  recorder.count(caller, Counter::memcpy_calls);
  recorder.count(caller, within_device ? Counter::device_copy_bytes : Counter::memcpy_bytes, bytes);
  const char* kind = within_device ? "device-copy" : direction.to_device ? "upload" : "download";
  Operation operation{.kind = kind, .bytes = bytes, .where = host_line(caller)};
  recorder.add(operation);
  return operation;
}

// A graph may be launched after its memory has been freed.
void require_alive(Runtime& state, const End& end) {
  if (!end.pageable() && end.allocation->freed)
    refuse(state, end, "has been freed", "Free memory after its last use.");
}

void fill_row(Runtime& state, const End& target, Address row, std::uint64_t bytes,
              std::uint32_t element, unsigned element_bytes, HostTag caller) {
  const auto fill_bytes = [&](Address first, std::uint8_t byte, std::uint64_t count) {
    if (state.crossing)
      return state.crossing->fill({target.allocation, first}, byte, count, caller);
    state.device.fill(first, byte, count);
  };
  fill_bytes(row, element, bytes);
  for (unsigned part = 1; part < element_bytes; ++part)
    if (const std::uint8_t byte = element >> 8 * part; byte != static_cast<std::uint8_t>(element))
      for (std::uint64_t at = part; at < bytes; at += element_bytes) fill_bytes(row + at, byte, 1);
}

void warn_unless_byte(Runtime& state, int value) {
  const auto byte = static_cast<std::uint8_t>(value);
  if ((value >= -128 && value <= 255) || value == byte * 0x0101 ||
      static_cast<unsigned>(value) == byte * 0x01010101U)
    return;
  state.recorder.warn(
      {FindingKind::bad_copy,
       fmt::format("cudaMemset is given {}, which is no byte: it sets every byte to {:#04x}", value,
                   byte),
       {{host_line(state.recorder.caller()), "the host fills"}},
       "It keeps the lowest byte of the value, and repeats that. To give each element a number, "
       "use "
       "a small kernel or copy an array."});
}

Action copy_action(Runtime& state, Region to, Region from, Shape shape, cudaMemcpyKind kind,
                   bool is_asynchronous) {
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (shape.bytes() == 0) return [](Runtime&, Stream&) {};
  shape = flattened(shape, to, from);
  const End target = checked_end(state, "destination", to, shape, cudaErrorInvalidPitchValue);
  const End source = checked_end(state, "source", from, shape, cudaErrorInvalidPitchValue);
  const Direction direction = checked_direction(state, target, source, kind);
  for (const End& end : {target, source}) require_room_on_host(state, end, shape);
  check_overlap(state, target, source, shape);

  return [=, caller = state.recorder.caller()](Runtime& later, Stream& stream) {
    for (const End& end : {target, source}) require_alive(later, end);
    const auto operation = record_copy(later.recorder, caller, direction, shape.bytes());
    const bool is_pageable = target.pageable() || source.pageable();
    if (direction.from_device && !direction.to_device) later.recorder.hold(later.held_bytes);
    if (direction.from_device != direction.to_device) {
      using enum Concurrency::Way;
      if (is_pageable) later.recorder.count(caller, Counter::pageable_bytes, shape.bytes());
      later.concurrency.add_transfer(stream, caller, direction.to_device ? upload : download,
                                     shape.bytes());
    }
    submit(later, stream, {"a copy", caller, is_asynchronous},
           [&] { return move_bytes(later, target, source, shape, caller); });
    if (later.timeline && operation) later.timeline->add_transfer(stream, *operation, is_pageable);

    // A copy within the device never holds up the host, and one into pageable memory always does.
    const bool within_device = target.device_only() && source.device_only();
    if (target.pageable() || (!is_asynchronous && !within_device)) wait_for(later, stream);
  };
}

}  // namespace

Action prepare_copy(Runtime& state, Region to, Region from, Shape shape, cudaMemcpyKind kind) {
  return copy_action(state, to, from, shape, kind, true);
}

void copy(Runtime& state, Region to, Region from, Shape shape, cudaMemcpyKind kind, Queue queue) {
  Stream& stream = stream_for(state, queue.value_or(nullptr));
  do_or_capture(state, stream, cudaGraphNodeTypeMemcpy,
                copy_action(state, to, from, shape, kind, queue.has_value()));
}

Action prepare_fill(Runtime& state, Region to, unsigned element, unsigned element_bytes,
                    Shape shape) {
  if (shape.bytes() == 0) return [](Runtime&, Stream&) {};
  shape = flattened(shape, to, to);
  const End target = checked_end(state, "destination", to, shape, cudaErrorInvalidValue);
  require_on_device(state, target);

  return [=, caller = state.recorder.caller()](Runtime& later, Stream& stream) {
    require_alive(later, target);
    const Operation operation{.kind = "fill", .bytes = shape.bytes(), .where = host_line(caller)};
    later.recorder.add(operation);
    submit(later, stream, {"a fill", caller}, [&] {
      for_each_row(shape, [&](std::size_t y, std::size_t z) {
        fill_row(later, target, target.row(y, z), shape.width, element, element_bytes, caller);
      });
      if (later.real_card) later.real_card->end_rows();
      std::vector<Footprint> footprints;
      add_footprints(footprints, target, shape, true);
      return footprints;
    });
    if (later.timeline) later.timeline->add_transfer(stream, operation, false);
  };
}

void fill(Runtime& state, Region to, int value, Shape shape, Queue queue) {
  Stream& stream = stream_for(state, queue.value_or(nullptr));
  do_or_capture(state, stream, cudaGraphNodeTypeMemset, prepare_fill(state, to, value, 1, shape));
  if (shape.bytes() == 0) return;
  warn_unless_byte(state, value);
  if (!queue && host_can_reach(state.device.find_allocation(address_of(to.start))->kind))
    wait_for(state, stream);
}

}  // namespace warpbook::sim
