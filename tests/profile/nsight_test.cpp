#include "profile/nsight.hpp"

#include <doctest/doctest.h>

#include "io/errors.hpp"

namespace warpbook::profile {
namespace {

const std::string kHeading =
    "==PROF== Connected to process 7\n"
    R"("ID","Kernel Name","Block Size","Metric Name","Metric Unit","Metric Value")"
    "\n";

std::string metric_row(const std::string& id, const std::string& name, const std::string& value) {
  return '"' + id + R"x(","sum","(256, 1, 1)",")x" + name + R"(","",")" + value + "\"\n";
}

std::string stall_row(const std::string& id, const std::string& reason, const std::string& value) {
  return metric_row(id, "smsp__average_warps_issue_stalled_" + reason + "_per_issue_active.ratio",
                    value);
}

TEST_CASE("launches of one kernel are summed, and their shares weighted by time") {
  const std::string occupancy = "sm__warps_active.avg.pct_of_peak_sustained_active";
  const std::string output =
      kHeading + metric_row("0", "gpu__time_duration.sum", "1,000") +
      metric_row("0", "dram__bytes.sum", "4,096") + metric_row("0", occupancy, "20") +
      stall_row("0", "barrier", "1") + stall_row("0", "selected", "9") +
      metric_row("1", "gpu__time_duration.sum", "3,000") + metric_row("1", occupancy, "60") +
      stall_row("1", "long_scoreboard", "1");
  const NsightProfile profile = read_nsight({.output = output});
  REQUIRE(profile.kernels.size() == 1);
  const KernelMeasurement& kernel = profile.kernels.front();
  CHECK(kernel.launches == 2);
  CHECK(kernel.seconds * 1e6 == doctest::Approx(4));
  CHECK(kernel.dram_bytes == 4096);
  CHECK(kernel.occupancy == doctest::Approx(0.5));
  CHECK(kernel.stalls.at(0).reason == "long_scoreboard");
  CHECK(kernel.stalls.at(0).share == doctest::Approx(0.75));
}

TEST_CASE("counts are summed over launches, and a run that failed gives none") {
  const std::string sectors = "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum";
  const std::string output =
      kHeading + metric_row("0", sectors, "1,024") + metric_row("1", sectors, "8");
  const sim::Counters counts = read_nsight_counts({.output = output});
  CHECK(counts[sim::Counter::launches] == 2);
  CHECK(counts[sim::Counter::global_store_sectors] == 1032);
  CHECK(counts[sim::Counter::global_load_sectors] == 0);
  CHECK_THROWS_AS(read_nsight_counts({.exit_status = 1, .output = output}), SystemError);
}

TEST_CASE("a refusal by Nsight Compute becomes one line") {
  const auto reason = [](const char* output) {
    return read_nsight({.exit_status = 1, .output = output}).unavailable_because;
  };
  CHECK(reason("==ERROR== ERR_NVGPUCTRPERM - no permission\n").starts_with("the driver reserves"));
  CHECK(reason("==PROF== Connected\n==ERROR== No such chip\n==ERROR== More\n") == "No such chip");
  CHECK(reason("") == "ncu exited with status 1");
}

}  // namespace
}  // namespace warpbook::profile
