#include "profile/nsight.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/table/rows.hpp"

namespace warpbook::profile {
namespace {

constexpr std::string_view kDuration = "gpu__time_duration.sum";
constexpr std::string_view kDramBytes = "dram__bytes.sum";
constexpr std::string_view kOccupancy = "sm__warps_active.avg.pct_of_peak_sustained_active";
constexpr std::string_view kStallPrefix = "smsp__average_warps_issue_stalled_";
constexpr std::string_view kStallSuffix = "_per_issue_active.ratio";
constexpr std::size_t kMainStalls = 2;

struct NsightLaunch {
  std::string kernel;
  std::map<std::string, double, std::less<>> metrics;

  double operator[](std::string_view name) const {
    const auto found = metrics.find(name);
    return found == metrics.end() ? 0 : found->second;
  }
};

// The output has a row for each metric of each launch, among ncu's and the program's messages.
std::vector<NsightLaunch> launches_in(std::string_view output) {
  std::vector<NsightLaunch> launches;
  io::table::Cells heading;
  std::string_view last_id;
  for (const std::string_view line : io::split_lines(output)) {
    if (line.starts_with("\"ID\",")) heading = io::table::split_cells(line, ',');
    if (heading.empty() || !line.starts_with('"') || line.starts_with("\"ID\",")) continue;
    const io::table::Cells cells = io::table::split_cells(line, ',');
    const auto cell = [&](std::string_view name) {
      const std::size_t column = std::ranges::find(heading, name) - heading.begin();
      return std::string(column < cells.size() ? cells[column] : "");
    };
    if (std::exchange(last_id, cells[0]) != cells[0]) launches.push_back({cell("Kernel Name")});
    std::string value = cell("Metric Value");
    std::erase(value, ',');
    std::from_chars(value.data(), value.data() + value.size(),
                    launches.back().metrics[cell("Metric Name")]);
  }
  return launches;
}

KernelMeasurement sum_launches(const std::string& kernel,
                               const std::vector<NsightLaunch>& launches) {
  KernelMeasurement sum{.kernel = kernel};
  std::map<std::string, double> stalled;
  double all_stalled = 0;
  for (const NsightLaunch& launch : launches) {
    if (launch.kernel != kernel) continue;
    const double seconds = launch[kDuration] * 1e-9;
    ++sum.launches;
    sum.seconds += seconds;
    sum.dram_bytes += launch[kDramBytes];
    sum.occupancy += launch[kOccupancy] / 100 * seconds;
    for (const auto& [name, value] : launch.metrics) {
      if (!name.starts_with(kStallPrefix) || !name.ends_with(kStallSuffix)) continue;
      const std::string reason =
          name.substr(kStallPrefix.size(), name.size() - kStallPrefix.size() - kStallSuffix.size());
      if (reason == "selected") continue;  // That is a warp issuing, not waiting.
      stalled[reason] += value * seconds;
      all_stalled += value * seconds;
    }
  }
  sum.occupancy /= sum.seconds;
  for (const auto& [reason, weight] : stalled) sum.stalls.push_back({reason, weight / all_stalled});
  std::ranges::sort(sum.stalls, std::greater{}, &Stall::share);
  sum.stalls.resize(std::min(sum.stalls.size(), kMainStalls));
  return sum;
}

std::string refusal_in(const io::Completion& ncu) {
  constexpr std::string_view kError = "==ERROR== ";
  if (ncu.output.find("ERR_NVGPUCTRPERM") != std::string::npos)
    return "the driver reserves hardware counters for administrators (ERR_NVGPUCTRPERM)";
  for (const std::string_view line : io::split_lines(ncu.output))
    if (line.starts_with(kError)) return std::string(line.substr(kError.size()));
  return ncu.succeeded() ? "no kernel was launched" : "ncu " + ncu.describe();
}

io::Completion run_ncu(std::vector<std::string> options, const std::vector<std::string>& program) {
  // The card's clocks are left alone, since it may be shared.
  options.insert(options.begin(), {"ncu", "--csv", "--page=details", "--print-units=base",
                                   "--print-kernel-base=function", "--clock-control=none",
                                   fmt::format("--launch-count={}", kNsightLaunches)});
  options.insert(options.end(), program.begin(), program.end());
  return io::run({.arguments = std::move(options),
                  .environment = {{"LC_ALL", "C"}},
                  .time_limit = std::chrono::minutes(5)});
}

}  // namespace

NsightProfile read_nsight(const io::Completion& ncu) {
  NsightProfile profile;
  const std::vector<NsightLaunch> launches = launches_in(ncu.output);
  for (const NsightLaunch& launch : launches)
    if (launch[kDuration] > 0 &&
        std::ranges::count(profile.kernels, launch.kernel, &KernelMeasurement::kernel) == 0)
      profile.kernels.push_back(sum_launches(launch.kernel, launches));
  if (profile.kernels.empty()) profile.unavailable_because = refusal_in(ncu);
  return profile;
}

NsightProfile run_nsight(const std::vector<std::string>& program,
                         const std::optional<std::filesystem::path>& keep) {
  std::vector<std::string> options{fmt::format("--metrics={},{},{},regex:{}.*{}", kDuration,
                                               kDramBytes, kOccupancy, kStallPrefix, kStallSuffix)};
  if (keep)
    options.insert(options.end(),
                   {"--set=full", "--import-source=yes", "--force-overwrite", "--export", *keep});
  try {
    return read_nsight(run_ncu(options, program));
  } catch (const SystemError& error) {
    return {.unavailable_because = error.what()};
  }
}

sim::Counters read_nsight_counts(const io::Completion& ncu) {
  const std::vector<NsightLaunch> launches = launches_in(ncu.output);
  if (launches.empty() || !ncu.succeeded())
    throw SystemError("Nsight Compute could not count: " + refusal_in(ncu));
  sim::Counters total;
  total[sim::Counter::launches] = launches.size();
  for (const NsightLaunch& launch : launches)
    for (const auto& [counter, metric] : kNsightCounts)
      total[counter] += static_cast<std::uint64_t>(launch[metric]);
  return total;
}

sim::Counters count_with_nsight(const std::vector<std::string>& program) {
  std::string metrics;
  for (const NsightCount& count : kNsightCounts)
    metrics.append(metrics.empty() ? "--metrics=" : ",").append(count.metric);
  return read_nsight_counts(run_ncu({"--cache-control=none", metrics}, program));
}

}  // namespace warpbook::profile
