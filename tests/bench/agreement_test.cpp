// The simulator against what Nsight Compute counted for the solutions, as kept in recordings/.
#include "bench/agreement.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "report/recording.hpp"
#include "support/own_mounts.hpp"

namespace warpbook::bench {
namespace {

using enum sim::Counter;

void check_agreement(const sim::Counters& simulated, const sim::Counters& measured) {
  constexpr double kTolerance = 0.02;
  REQUIRE(simulated[launches] == measured[launches]);
  REQUIRE(measured[global_load_sectors] > 0);
  for (const sim::Counter counter : {global_load_sectors, global_store_sectors}) {
    INFO(name_of(counter), ": ", simulated[counter], " simulated, ", measured[counter],
         " measured");
    const auto expected = static_cast<double>(measured[counter]);
    REQUIRE(std::abs(static_cast<double>(simulated[counter]) - expected) <= kTolerance * expected);
  }
}

void check_recorded_pairs() {
  for (const lab::Lab& each : lab::all_labs())
    for (const StageCounts& counts : report::load_recording(each).counts) {
      INFO(each.name, " ", counts.stage);
      check_agreement(counts.simulated, counts.measured);
    }
}

// One case, which its first failure ends, so that the skip cannot hide a failure.
TEST_CASE("every stage's global sectors are within 2% of the card's, as recorded and today") {
  check_recorded_pairs();
  const std::string& nvcc = toolchain::installation().nvcc_version;
  int compared = 0;
  for (const lab::Lab& each : lab::all_labs()) {
    const report::Recording recording = report::load_recording(each);
    if (recording.nvcc_version != nvcc) continue;
    for (const StageCounts& counts : recording.counts) {
      INFO(each.name, " ", counts.stage);
      check_agreement(
          simulated_counts(lab::find_solution(each, counts.stage), recording.multiprocessors),
          counts.measured);
      ++compared;
    }
  }
  testing::skip_unless(compared > 0, "no solution was counted on a card with nvcc " + nvcc);
}

}  // namespace
}  // namespace warpbook::bench
