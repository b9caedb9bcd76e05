#include "sim/runtime/journal.hpp"

#include <algorithm>
#include <concepts>
#include <iterator>
#include <set>
#include <tuple>
#include <type_traits>

namespace warpbook::sim {
namespace {

template <typename T, typename Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

// Each struct's members are listed once, for writing and for reading.
auto members(Is<SourceLine> auto& x) { return std::tie(x.file, x.line); }
auto members(Is<Site> auto& x) { return std::tie(x.where, x.action); }
auto members(Is<Finding> auto& x) { return std::tie(x.kind, x.message, x.sites, x.advice); }
auto members(Is<Launch> auto& x) { return std::tie(x.kernel, x.grid, x.block, x.counters); }
auto members(Is<WarpAccess> auto& x) {
  return std::tie(x.space, x.operation, x.bytes_per_lane, x.active, x.offsets);
}
auto members(Is<LineProfile> auto& x) { return std::tie(x.where, x.counters, x.samples); }
auto members(Is<Operation> auto& x) { return std::tie(x.kind, x.kernel, x.bytes, x.where); }
auto members(Is<Record> auto& x) {
  return std::tie(x.findings, x.warnings, x.launches, x.lines, x.timeline, x.totals, x.unsupported);
}
auto members(Is<JournalEntry> auto& x) { return std::tie(x.stacks, x.record); }

template <typename T>
concept List = requires(T list) { list.emplace_back(); } || std::same_as<T, std::string>;

template <typename T>
void write(std::string& bytes, const T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (List<T>) {
    write(bytes, value.size());
    for (const auto& element : value) write(bytes, element);
  } else if constexpr (std::same_as<T, std::optional<Finding>>) {
    write(bytes, value.has_value());
    if (value) write(bytes, *value);
  } else {
    std::apply([&](const auto&... member) { (write(bytes, member), ...); }, members(value));
  }
}

// False if the bytes run out.
template <typename T>
bool read(std::string_view& bytes, T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    const std::size_t copied = bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    bytes.remove_prefix(copied);
    return copied == sizeof value;
  } else if constexpr (List<T>) {
    std::size_t size = 0;
    if (!read(bytes, size) || size > bytes.size()) return false;
    // One at a time: a false size would otherwise cost hundreds of bytes for each that is there.
    for (; size > 0; --size) {
      value.push_back({});
      if (!read(bytes, value.back())) return false;
    }
    return true;
  } else if constexpr (std::same_as<T, std::optional<Finding>>) {
    char present = 0;
    return read(bytes, present) && (present == 0 || read(bytes, value.emplace()));
  } else {
    return std::apply([&](auto&... member) { return (read(bytes, member) && ...); },
                      members(value));
  }
}

template <typename T>
void join(std::vector<T>& all, std::vector<T>& more) {
  all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

// Where a line is in a real race, in whichever launch, a harmless one on it only distracts.
void drop_harmless_beside_real_races(Record& record) {
  std::set<SourceLine> racing;
  for (const Finding& finding : record.findings)
    if (finding.kind == "race")
      for (const Site& site : finding.sites) racing.insert(site.where);
  std::erase_if(record.warnings, [&](const Finding& warning) {
    return warning.kind == "race" &&
           std::any_of(warning.sites.begin(), warning.sites.end(),
                       [&](const Site& site) { return racing.contains(site.where); });
  });
}

}  // namespace

FindingIdentity identity_of(const Finding& finding) {
  FindingIdentity identity{finding.kind + finding.advice, {}};
  for (const Site& site : finding.sites) identity.second.push_back(site.where);
  return identity;
}

std::string encode(const JournalEntry& entry) {
  std::string bytes;
  write(bytes, entry);
  return bytes;
}

JournalEntry decode_journal(std::string_view bytes) {
  JournalEntry all;
  for (JournalEntry entry; read(bytes, entry); entry = {}) {
    join(all.stacks, entry.stacks);
    join(all.record.findings, entry.record.findings);
    join(all.record.warnings, entry.record.warnings);
    join(all.record.launches, entry.record.launches);
    join(all.record.lines, entry.record.lines);
    join(all.record.timeline, entry.record.timeline);
    all.record.totals += entry.record.totals;
    if (!all.record.unsupported) all.record.unsupported = entry.record.unsupported;
  }
  drop_harmless_beside_real_races(all.record);
  return all;
}

}  // namespace warpbook::sim
