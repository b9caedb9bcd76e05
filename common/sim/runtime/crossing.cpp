#include "sim/runtime/crossing.hpp"

#include <algorithm>
#include <cstring>

#include "io/descriptor.hpp"
#include "sim/runtime/host.hpp"

namespace warpbook::sim {
namespace {

// Where no data moves, so little as this may steer the host, and is given to it as zeros.
constexpr std::uint64_t kLargestZeroDownload = 1 << 20;

std::uint64_t mapped_bytes(const Allocation& memory) { return memory.size + 1; }
bool is_hosts(Crossing::Spot spot) {
  return spot.allocation == nullptr || host_can_reach(spot.allocation->kind);
}
std::uint64_t offset_of(Crossing::Spot spot) {
  return spot.allocation != nullptr ? spot.address - spot.allocation->address : 0;
}

// Pinned memory is mostly for copies, so a large piece counts only if an argument points to it.
bool may_use(const LaunchRequest& request, const Allocation& memory) {
  constexpr std::uint64_t kSmall = 1 << 20;
  if (memory.kind == MemoryKind::managed) return true;
  if (memory.kind == MemoryKind::pinned && memory.size <= kSmall) return true;
  for (std::size_t at = 0; at + sizeof(Address) <= request.parameters.size();
       at += sizeof(Address)) {
    Address word = 0;
    std::memcpy(&word, &request.parameters[at], sizeof word);
    if (memory.holds(word, 0)) return true;
  }
  return false;
}

}  // namespace

Crossing::Crossing(Device& device, RealCard* card, std::uint64_t most_noted_bytes)
    : device_(device),
      card_(card),
      most_noted_bytes_(most_noted_bytes),
      script_(decode_script(io::read_all(descriptor::kScript))) {}

bool Crossing::runs_kernels() const {
  return script_.conduct == Conduct::whole || script_.conduct == Conduct::altered;
}

std::uint32_t Crossing::place_of(Spot spot) {
  if (spot.allocation == nullptr) return 0;
  return places_.try_emplace(spot.allocation, places_.size() + 1).first->second;
}

Crossing::Bytes Crossing::copy_at(Spot spot, std::uint64_t size) {
  return device_.bytes_of(*spot.allocation).subspan(offset_of(spot), size);
}

bool Crossing::share(const Allocation& memory) {
  shared_[place_of({&memory, 0})] = &memory;
  if (memory.kind == MemoryKind::registered) return true;
  if (!host::map(memory.address, mapped_bytes(memory))) return false;
  if (script_.conduct != Conduct::shapes) host::write(memory.address, device_.bytes_of(memory));
  return true;
}

void Crossing::withdraw(const Allocation& memory) {
  if (host_can_reach(memory.kind) && memory.kind != MemoryKind::registered)
    host::unmap(memory.address, mapped_bytes(memory));
}

void Crossing::fetch(const Allocation& memory) {
  std::vector<std::byte> now(memory.size);
  host::read(memory.address, now);
  const Bytes copy = device_.bytes_of(memory);
  if (std::memcmp(now.data(), copy.data(), now.size()) == 0) return;
  send({&memory, memory.address}, now);
  std::memcpy(copy.data(), now.data(), now.size());
}

std::optional<std::uint64_t> Crossing::copy(Spot to, Spot from, std::uint64_t size, HostTag by) {
  order(by, {place_of(to), offset_of(to), place_of(from), offset_of(from), size}, kCopyOrder);
  if (script_.conduct == Conduct::shapes) {
    if (is_hosts(to) && size <= kLargestZeroDownload)
      host::write(to.address, std::vector<std::byte>(size));
    return std::nullopt;
  }
  // It stands in for pageable memory, which is not in this process.
  std::vector<std::byte> stand_in(to.allocation != nullptr && from.allocation != nullptr ? 0
                                                                                         : size);
  const auto bytes_at = [&](Spot spot) {
    return spot.allocation != nullptr ? copy_at(spot, size) : Bytes(stand_in);
  };
  const auto here = [&](Spot spot) {
    return spot.allocation != nullptr ? spot.address : address_of(stand_in.data());
  };
  if (is_hosts(from)) {
    host::read(from.address, bytes_at(from));
    send(from, bytes_at(from));
  }
  std::optional<std::uint64_t> unset;
  if (runs_kernels()) {
    if (card_ == nullptr || (is_hosts(to) && is_hosts(from)))
      unset = device_.copy(here(to), here(from), size);
    else if (is_hosts(from))
      card_->upload(to, bytes_at(from));
    else if (is_hosts(to))
      card_->download(bytes_at(to), from);
    else
      card_->copy_row(to, from, size);
  }
  if (is_hosts(to)) {
    receive(from, bytes_at(to));
    host::write(to.address, bytes_at(to));
  }
  return unset;
}

void Crossing::fill(Spot to, std::uint8_t value, std::uint64_t size, HostTag by) {
  order(by, {place_of(to), offset_of(to), value, size}, "fill");
  if (script_.conduct == Conduct::shapes) return;
  if (card_ == nullptr || is_hosts(to))
    device_.fill(to.address, value, size);
  else if (runs_kernels())
    card_->fill_row(to, value, size);
  if (is_hosts(to)) host::write(to.address, copy_at(to, size));
}

LaunchResult Crossing::launch(LaunchRequest request) {
  const auto& [grid, block] = std::tie(request.grid, request.block);
  order(request.launched_by,
        {grid[0], grid[1], grid[2], block[0], block[1], block[2], request.dynamic_shared_bytes},
        request.kernel->symbol);
  if (script_.conduct == Conduct::shapes && ++launches_ > kMostShapes) host::end(EXIT_SUCCESS);
  send_arguments(request.parameters);
  if (script_.conduct == Conduct::replayed) replay_kernel();
  if (!runs_kernels()) return {};
  if (card_ != nullptr) return {.fault = launch_on_card(request)};
  LaunchResult result = device_.launch(request);
  return_writes(result.footprints);
  return result;
}

// Nothing tells which of the host's memory a kernel on the card uses, so all that it may use goes there
// and back.
Fault Crossing::launch_on_card(const LaunchRequest& request) {
  std::vector<const Allocation*> memory = device_.live_allocations(), hosts;
  std::erase_if(memory, [&](const Allocation* each) {
    return host_can_reach(each->kind) && !may_use(request, *each);
  });
  for (const auto& [place, each] : shared_)
    if (each != nullptr && std::ranges::count(memory, each) > 0) hosts.push_back(each);
  for (const Allocation* each : hosts) {
    fetch(*each);
    card_->upload({each, each->address}, device_.bytes_of(*each));
  }
  const Fault fault = card_->launch(request, memory);

  std::vector<Footprint> changes;
  for (const Allocation* each : hosts) {
    const Bytes copy = device_.bytes_of(*each);
    std::vector<std::byte> now(copy.begin(), copy.end());
    card_->download(now, {each, each->address});
    const std::uint64_t begin = std::ranges::mismatch(now, copy).in1 - now.begin();
    const std::uint64_t end =
        now.rend() - std::mismatch(now.rbegin(), now.rend(), copy.rbegin()).first;
    if (begin < end) changes.push_back({each, each->address + begin, each->address + end, true});
    std::ranges::copy(now, copy.begin());
  }
  return_writes(changes);
  return fault;
}

// Registered memory lies elsewhere in each run, so a pointer to it is noted as an offset.
void Crossing::send_arguments(std::vector<std::byte>& arguments) {
  std::vector<Address> words((arguments.size() + sizeof(Address) - 1) / sizeof(Address));
  const Bytes bytes = std::as_writable_bytes(std::span(words)).first(arguments.size());
  std::ranges::copy(arguments, bytes.begin());
  std::vector<Address> bases(words.size());
  for (std::size_t i = 0; i < words.size(); ++i)
    if (const Allocation* memory = device_.find_allocation(words[i]);
        memory != nullptr && memory->kind == MemoryKind::registered)
      words[i] -= bases[i] = memory->address;
  send({}, bytes);
  for (std::size_t i = 0; i < words.size(); ++i) words[i] += bases[i];
  std::ranges::copy(bytes, arguments.begin());
}

void Crossing::return_writes(const std::vector<Footprint>& footprints) {
  std::map<std::uint32_t, Footprint> hulls;
  for (const Footprint& run : footprints) {
    const Spot spot{run.allocation, run.begin};
    if (!run.written || !is_hosts(spot)) continue;
    host::write(run.begin, copy_at(spot, run.end - run.begin));
    Footprint& hull = hulls.try_emplace(place_of(spot), run).first->second;
    hull.begin = std::min(hull.begin, run.begin);
    hull.end = std::max(hull.end, run.end);
  }
  for (const auto& [place, hull] : hulls) {
    const Spot spot{hull.allocation, hull.begin};
    receive(spot, copy_at(spot, hull.end - hull.begin));
  }
}

// Reads and writes the host's memory where the script's kernel did.
void Crossing::replay_kernel() {
  while (next_ < script_.passages.size() && script_.passages[next_].heading.kind != Kind::order) {
    const Passage::Heading heading = script_.passages[next_].heading;
    const Allocation* memory = shared_[heading.place];
    if (memory == nullptr || memory->freed) host::end(EXIT_FAILURE);
    const Spot spot{memory, memory->address + heading.offset};
    std::vector<std::byte> bytes(heading.size);
    if (heading.kind == Kind::sent) {
      host::read(spot.address, bytes);
      send(spot, bytes);
    } else {
      receive(spot, bytes);
      host::write(spot.address, bytes);
    }
  }
}

void Crossing::order(HostTag by, std::initializer_list<std::uint64_t> numbers,
                     std::string_view name) {
  caller_ = by;
  std::string text(name);
  text.append(reinterpret_cast<const char*>(numbers.begin()),
              sizeof(std::uint64_t) * numbers.size());
  note(Kind::order, {}, std::as_writable_bytes(std::span(text)));
}

void Crossing::send(Spot spot, Bytes bytes) {
  const Passage* flips = note(Kind::sent, spot, bytes);
  if (script_.conduct != Conduct::altered) return;
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] ^= std::byte(flips->bytes[i]);
}

void Crossing::receive(Spot spot, Bytes bytes) {
  const Passage* given = note(Kind::received, spot, bytes);
  if (script_.conduct == Conduct::replayed)
    std::memcpy(bytes.data(), given->bytes.data(), bytes.size());
}

// Returns the script's passage for this one, if there is a script.
const Passage* Crossing::note(Kind kind, Spot spot, Bytes bytes) {
  if (script_.conduct == Conduct::shapes) return nullptr;
  const bool had_room = noted_bytes_ <= most_noted_bytes_;
  noted_bytes_ += sizeof(Passage::Heading) + bytes.size();
  if (noted_bytes_ <= most_noted_bytes_)
    append(unwritten_, {kind, place_of(spot), offset_of(spot), caller_},
           {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  else if (had_room)
    append(unwritten_, {Kind::overflow}, {});
  if (constexpr std::size_t kMostUnwritten = 1 << 16; unwritten_.size() > kMostUnwritten) flush();
  if (card_ != nullptr && noted_bytes_ > most_noted_bytes_) host::end(EXIT_FAILURE);
  if (script_.conduct == Conduct::whole) return nullptr;

  const Passage* expected = next_ < script_.passages.size() ? &script_.passages[next_++] : nullptr;
  if (expected == nullptr || expected->heading.kind != kind ||
      expected->bytes.size() != bytes.size())
    host::end(EXIT_FAILURE);
  return expected;
}

void Crossing::flush() { io::write_all(descriptor::kTranscript, std::exchange(unwritten_, {})); }

}  // namespace warpbook::sim
