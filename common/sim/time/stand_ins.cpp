#include "sim/time/stand_ins.hpp"

#include <cmath>

namespace warpbook::sim::timing {
namespace {

using gpu::read_as;
using gpu::write_as;
using ptx::Type;

constexpr std::uint64_t kSmallRegion = 8 << 20;
constexpr std::uint64_t kLargestSparseRegion = 32 << 20;
constexpr std::uint64_t kWidestElement = 16;

// Calls `visit` with a zero of the type.
template <class Visit>
void with_type(Type type, Visit visit) {
  if (type == Type::f32) visit(float{});
  if (type == Type::f64) visit(double{});
  if (type == Type::u64) visit(std::int64_t{});
  if (type == Type::u32 || type == Type::s32) visit(std::int32_t{});
}

}  // namespace

void StandIns::accessed(const gpu::Access& access) {
  if (access.region->space != Space::global) return;
  Use& use = uses_[access.region->id];
  use.region = access.region;
  use.was_read |= access.direction != Direction::store;
  if (access.direction == Direction::atomic) note_sums(use, access);
  if (use.was_read) return;
  for (const int lane : gpu::EachLane{access.lanes}) {
    const std::uint64_t offset = access.offset(lane);
    if (use.stores.empty() || use.stores.back().second != offset)
      use.stores.emplace_back(offset, offset);
    use.stores.back().second += access.bytes;
  }
}

void StandIns::note_sums(Use& use, const gpu::Access& access) {
  const ptx::Instruction& instruction = *access.op.source;
  if (!instruction.has("add") || access.op.outputs.size() != 1) return;
  use.sum_type = ptx::type_named(instruction.modifiers.back()).value_or(Type::b32);
  const auto& terms = access.warp.input(access.op, 1).values;
  with_type(use.sum_type, [&]<class T>(T) {
    for (const int lane : gpu::EachLane{access.lanes})
      use.sums[access.offset(lane)] +=
          read_as<T>(reinterpret_cast<const std::uint8_t*>(&terms[lane]));
  });
}

void StandIns::scale_sums(const Use& use) {
  with_type(use.sum_type, [&]<class T>(T) {
    for (const auto& [offset, sum] : use.sums) {
      if (offset + sizeof(T) > use.region->size) continue;
      std::uint8_t* const bytes = use.region->data + offset;
      const double scaled = read_as<T>(bytes) + sum * (use.scale - 1);
      if (std::abs(scaled) < static_cast<double>(std::numeric_limits<T>::max()))
        write_as(bytes, static_cast<T>(scaled));
    }
  });
}

// Where the whole launch would have written most of the region, all of it is replaced. Otherwise
// the rest may be input, so only zeros are replaced, and the stand-ins of an earlier launch.
void StandIns::repeat_stores(Use& use, std::vector<std::uint8_t>& last_pattern) {
  std::ranges::sort(use.stores);
  std::uint8_t* const data = use.region->data;
  const std::uint64_t size = use.region->size;
  std::vector<std::uint8_t> written;
  std::vector<Run> gaps;
  std::uint64_t done = 0, stored = 0;
  for (const auto& [begin, end] : use.stores) {
    stored += end - begin;  // Places that were worked out from stand-ins may collide.
    if (begin > done) gaps.emplace_back(done, begin);
    if (end > done) written.insert(written.end(), data + std::max(begin, done), data + end);
    done = std::max(done, end);
  }
  gaps.emplace_back(done, size);
  const bool is_dense = 2 * stored * use.scale >= size;
  if (!is_dense && size > kLargestSparseRegion) return;
  if (written.size() > kWidestElement) written.resize(round_down(written.size(), kWidestElement));
  const auto is_free = [&](std::uint64_t at, std::uint64_t bytes) {
    const std::uint64_t from = last_pattern.empty() ? 0 : at % last_pattern.size();
    return std::all_of(data + at, data + at + bytes, std::logical_not{}) ||
           (from + bytes <= last_pattern.size() &&
            std::memcmp(data + at, &last_pattern[from], bytes) == 0);
  };
  for (auto [at, end] : gaps)
    while (at < end) {
      const std::uint64_t from = at % written.size();
      const std::uint64_t most = is_dense ? written.size() : sizeof(std::uint32_t);
      const std::uint64_t bytes = std::min({end - at, written.size() - from, most});
      if (is_dense || is_free(at, bytes)) std::memcpy(data + at, written.data() + from, bytes);
      at += bytes;
    }
  if (!is_dense) last_pattern = std::move(written);
}

void StandIns::finish(double scale) {
  for (auto& [id, use] : std::exchange(uses_, {})) {
    if (scale <= 1 || use.region->size == 0) continue;
    use.scale = scale;
    scale_sums(use);
    if (use.was_read || std::ranges::count(repeated_, id) > 0) continue;
    if (use.region->size > kSmallRegion) repeated_.push_back(id);
    pending_[id] = std::move(use);
  }
}

void StandIns::settle() {
  for (auto& [id, use] : std::exchange(pending_, {})) repeat_stores(use, patterns_[id]);
}

}  // namespace warpbook::sim::timing
