// What `diff` says first: how many times faster, how the limit moved, and what explains it.
#include <fmt/core.h>

#include <cmath>

#include "report/estimate_text.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace warpbook::report {
namespace {

using lab::StageProfile;
using sim::Counter;
using sim::Limit;

constexpr std::size_t kMostCounts = 4;

bool has_estimate(const StageProfile& side) { return side.estimate && *side.estimate; }
const sim::Estimate& estimate_of(const StageProfile& side) { return side.estimate->estimate; }
std::string limit_of(const StageProfile& side) {
  return limit_in_words(name_of(estimate_of(side).limit()));
}

std::vector<Counter> counters_behind(Limit limit) {
  using enum Counter;
  switch (limit) {
    case Limit::dram:
    case Limit::l2:
    case Limit::l1:
      return {global_load_sectors, global_store_sectors, local_accesses};
    case Limit::shared_memory:
      return {shared_load_wavefronts, shared_store_wavefronts, shared_atomics, shuffles};
    case Limit::atomics:
      return {global_atomics};
    case Limit::constant_memory:
      return {constant_loads};
    case Limit::latency:
      return {global_load_requests, barriers};
    case Limit::launches:
      return {launches};
    case Limit::copies:
      return {memcpy_bytes, memcpy_calls};
    case Limit::too_few_blocks:
    case Limit::block_starts:
      return {};
    default:
      return {warp_instructions, double_instructions, divisions};
  }
}

// Those behind the slower side's limit, and then those of the goals, the latest first.
std::string telling_counts(const StageProfile& before, const StageProfile& after) {
  std::vector<Counter> counters;
  if (has_estimate(before) && has_estimate(after))
    counters = counters_behind(
        estimate_of(estimate_of(before).seconds > estimate_of(after).seconds ? before : after)
            .limit());
  const auto [first, last] = std::minmax(before.file.index, after.file.index);
  for (int index = last; index > first; --index)
    for (const lab::Bound& bound : before.file.lab->stages[index].goal)
      counters.insert(counters.end(), bound.counters.begin(), bound.counters.end());
  Rows rows{{"", before.file.name(), after.file.name(), ""}};
  for (auto counter = counters.begin(); counter != counters.end() && rows.size() <= kMostCounts;
       ++counter) {
    const std::uint64_t was = before.record.totals[*counter], is = after.record.totals[*counter];
    if (10 * std::max(was, is) > 11 * std::min(was, is) &&
        std::find(counters.begin(), counter, *counter) == counter)
      rows.push_back({std::string(name_of(*counter)), grouped(was), grouped(is), ratio(was, is)});
  }
  return rows.size() > 1 ? columns("lrrr", rows) : "";
}

bool is_measured(const StageProfile& side) { return side.timing.has_value(); }

// Device time has nothing of copies, or of the gaps between launches.
bool goes_by_whole_call(const StageProfile& side) {
  return !side.timing->trace || estimate_of(side).limit() >= Limit::launches;
}

double measured_seconds(const StageProfile& side, bool whole_call) {
  return (whole_call ? side.timing->whole_call : side.timing->trace->device).median /
         side.timed_steps;
}

std::string measured_table(const StageProfile& before, const StageProfile& after) {
  Rows rows{{"", "device time", "estimated", "whole call", "estimated"}};
  for (const StageProfile* side : {&before, &after})
    rows.push_back({side->file.name(),
                    side->timing->trace ? duration(measured_seconds(*side, false)) : "needs CUPTI",
                    duration(estimate_of(*side).device_seconds),
                    duration(measured_seconds(*side, true)),
                    duration(estimate_of(*side).whole_seconds)});
  return columns("lrrrr", rows);
}

std::string time_tables(const StageProfile& before, const StageProfile& after) {
  const lab::StageEstimate& last = *after.estimate;
  std::string text = fmt::format("Estimated for {} on an {}\n{}\n", last.problem, last.card,
                                 paint(Colour::dim, known_error()));
  Rows times{{"", "time", "limit"}}, kernels, lines{{"", "time", "share", ""}};
  for (const StageProfile* side : {&before, &after}) {
    times.push_back({side->file.name(), duration(estimate_of(*side).seconds), limit_of(*side)});
    Rows own = kernel_rows(estimate_of(*side), 1);
    if (kernels.empty()) kernels.push_back(own.front());
    own.back()[0].insert(0, side->file.name() + ": ");
    if (own.size() > 1) kernels.push_back(own.back());
    for (const auto& row : line_rows(estimate_of(*side), 2)) lines.push_back(row);
  }
  if (last.least_seconds > 0) times.push_back({"the card's limit", duration(last.least_seconds)});
  text += columns("lrl", times);
  if (is_measured(before) && is_measured(after))
    text += section("Measured on this machine's GPU (medians)") + measured_table(before, after);
  return text + section("The longest kernel and the costliest lines of each (estimated)") +
         columns("lrrrrrrrl", kernels) + columns("lrrl", lines);
}

}  // namespace

std::string diff_headline(const StageProfile& before, const StageProfile& after) {
  const std::string first = before.file.name(), second = after.file.name();
  if (!has_estimate(before) || !has_estimate(after))
    return paint(Colour::bold,
                 fmt::format("{} from {} to {}", before.file.lab->name, first, second)) +
           '\n';
  std::string change = times_faster(estimate_of(before).seconds, estimate_of(after).seconds);
  std::string basis = "estimated";
  if (is_measured(before) && is_measured(after)) {
    const bool whole = goes_by_whole_call(before) || goes_by_whole_call(after);
    basis = fmt::format("measured {}; estimated: {}", whole ? "whole call" : "device time", change);
    change = times_faster(measured_seconds(before, whole), measured_seconds(after, whole));
  }
  return paint(Colour::bold,
               fmt::format("{}: {} is {} {} {} ({})", before.file.lab->name, second, change,
                           change.ends_with("er") ? "than" : "as", first, basis)) +
         (limit_of(before) == limit_of(after)
              ? fmt::format("\nBoth are limited by {}.\n", limit_of(after))
              : fmt::format("\nThe limit moved from {} to {}.\n", limit_of(before),
                            limit_of(after)));
}

std::string diff_answer(const StageProfile& before, const StageProfile& after,
                        const std::string& case_name) {
  std::string text = diff_headline(before, after);
  if (has_estimate(before) && has_estimate(after)) text += '\n' + time_tables(before, after);
  if (const std::string counts = telling_counts(before, after); !counts.empty())
    text += section(fmt::format("Counts (simulated, case {})", case_name)) + counts;
  std::string remarks;
  if (has_estimate(after)) remarks = describe_advice(estimate_of(after), 1);
  for (const StageProfile* side : {&before, &after})
    if (side->estimate && (side == &before || !has_estimate(before) || !has_estimate(after) ||
                           estimate_of(before).caveats != estimate_of(after).caveats))
      remarks += *side->estimate ? describe_caveats(estimate_of(*side))
                                 : fmt::format("note: no estimate for {}: {}\n", side->file.name(),
                                               side->estimate->unavailable_because);
  return remarks.empty() ? text : text + '\n' + remarks;
}

}  // namespace warpbook::report
