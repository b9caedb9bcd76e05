// Confines the compiler and the program of somebody else's stage. docs/sandbox.md says how far.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/process.hpp"

namespace warpbook::toolchain {

struct Sandbox {
  bool isolated = true;  // By bubblewrap. Otherwise only the limits hold.
  std::string user;      // Whom root turns into. If empty, an isolated run gets an unused number.
  std::vector<std::filesystem::path> also_visible;  // For a toolchain that needs more to run.
  std::chrono::seconds processor_time{};            // For one case in the simulator.
  std::size_t memory_bytes = 0;                     // Likewise.
  std::filesystem::path cache;                      // In place of the workbook's own.
};

enum class Occupant : char { tool, simulated_stage, stage_on_gpu };

// What one command may touch beside the system and the toolchain.
struct Access {
  Occupant occupant = Occupant::tool;
  std::vector<std::filesystem::path> readable;
  // A stage is given files and no folder, so it cannot leave links or fill the disk.
  std::vector<std::filesystem::path> writable;
};

// The command's time limit counts processor time, so that a busy machine changes nothing. In a
// sandbox, a process that is killed from outside is a SystemError.
io::Completion run_in(const std::optional<Sandbox>& sandbox, const Access& access,
                      const io::Command& command);

// The folder through which every occupant could read `path`, if there is one.
std::optional<std::filesystem::path> exposed_by(const Sandbox& sandbox,
                                                const std::filesystem::path& path);

}  // namespace warpbook::toolchain
