// The solutions' benchmark figures and counts from a real card, kept in recordings/LAB.json.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/agreement.hpp"
#include "bench/results.hpp"
#include "sim/card.hpp"

namespace warpbook::report {

struct Recording {
  std::string card;  // Empty if there is no recording.
  std::string nvcc_version;

  std::vector<bench::Results> benchmarks;
  std::vector<bench::StageCounts> counts;
  int multiprocessors = sim::Card{}.multiprocessors;  // Of the card, and in the simulated counts.
};

std::filesystem::path recording_path(const lab::Lab& lab);

// With a fingerprint of each solution, for which comments and layout do not count.
void save_recording(const lab::Lab& lab, const Recording& recording,
                    const std::filesystem::path& path);

// What still holds of it. Each stage has a row in each of today's benchmarks, which is not measured
// if there is no recording, or the solution or the problem has changed. Such counts are left out.
Recording load_recording(const lab::Lab& lab, const std::filesystem::path& path);
inline Recording load_recording(const lab::Lab& lab) {
  return load_recording(lab, recording_path(lab));
}

// The stages that `record` would have to measure.
std::vector<std::string> unmeasured_stages(const lab::Lab& lab, const Recording& recording);

// The rows to show beside some stages: those stages', the reference's beside the first, and the
// peers' and ceilings' beside the last. A stage is compared with the one before only if that is shown.
std::vector<bench::Row> rows_about(const bench::Results& results,
                                   const std::vector<std::string>& stages);

}  // namespace warpbook::report
