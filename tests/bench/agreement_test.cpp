// The simulator against what Nsight Compute counted for the solutions, as kept in recordings/.
#include "bench/agreement.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "report/recording.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::bench {
namespace {

using enum sim::Counter;

report::Recording recording_of(const lab::Lab& lab) {
  INFO("run ./warpbook record ", lab.name, " on a GPU");
  report::Recording recording = report::load_recording(lab).value_or(report::Recording{});
  REQUIRE(recording.counts.size() == lab::kStageCount);
  return recording;
}

void check_agreement(const sim::Counters& simulated, const sim::Counters& measured) {
  constexpr double kTolerance = 0.02;
  CHECK(simulated[launches] == measured[launches]);
  CHECK(measured[global_load_sectors] > 0);
  for (const sim::Counter counter : {global_load_sectors, global_store_sectors}) {
    INFO(name_of(counter), ": ", simulated[counter], " simulated, ", measured[counter],
         " measured");
    const auto expected = static_cast<double>(measured[counter]);
    CHECK(std::abs(static_cast<double>(simulated[counter]) - expected) <= kTolerance * expected);
  }
}

TEST_CASE("every stage's recorded global sectors are within 2% of the card's") {
  for (const lab::Lab& each : lab::all_labs())
    for (const StageCounts& counts : recording_of(each).counts) {
      INFO(each.name, " ", counts.stage);
      check_agreement(counts.simulated, counts.measured);
    }
}

TEST_CASE("today's simulator is within 2% too, given the PTX that the card ran") {
  for (const lab::Lab& each : lab::all_labs()) {
    const report::Recording recording = recording_of(each);
    if (recording.nvcc_version != toolchain::installation().nvcc_version) {
      MESSAGE(each.name, " is not simulated afresh: its PTX was nvcc ", recording.nvcc_version,
              "'s");
      continue;
    }
    for (int index = 0; index < lab::kStageCount; ++index) {
      INFO(each.name, " ", each.stages[index].name);
      check_agreement(simulated_counts(lab::stage_file(each, index, lab::Tree::solutions)),
                      recording.counts[index].measured);
    }
  }
}

}  // namespace
}  // namespace warpbook::bench
