// The solutions' benchmark figures and counts from a real card, kept in recordings/LAB.json.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/agreement.hpp"
#include "bench/results.hpp"

namespace warpbook::report {

struct Recording {
  std::string card;
  std::string nvcc_version;
  std::map<std::string, std::string> code;  // Each stage's fingerprint when it was timed.
  std::vector<bench::Results> benchmarks;
  std::vector<bench::StageCounts> counts;
};

std::filesystem::path recording_path(const lab::Lab& lab);

// The fingerprints of today's solutions. Comments and layout do not count.
std::map<std::string, std::string> solution_fingerprints(const lab::Lab& lab);

void save_recording(const lab::Lab& lab, const Recording& recording);

// Empty if the lab has none. Benchmarks that the lab no longer has are left out.
std::optional<Recording> load_recording(const lab::Lab& lab);

// The rows to show beside some stages: those stages', the reference's beside the first, and the
// peers' and ceilings' beside the last.
std::vector<bench::Row> rows_about(const bench::Results& results, const std::vector<int>& stages);

}  // namespace warpbook::report
