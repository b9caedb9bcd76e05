// A source file that stands in for one stage of a lab.
#pragma once

#include <filesystem>

#include "lab/lab.hpp"
#include "toolchain/sandbox.hpp"

namespace warpbook::lab {

enum class Tree : char { labs, solutions };

// A peer has the stages' interface, and may include what it likes. A ceiling has its own entry.
enum class Role : std::uint8_t { stage, reference, peer, ceiling };

// solutions/LAB/tuned.cu holds a lab's record. It has to pass as the last stage, and is never graded.
inline const std::string kTuned = "tuned";

struct StageFile {
  const Lab* lab = nullptr;
  int index = 0;
  std::filesystem::path source;
  std::vector<std::string> flags;             // More nvcc arguments.
  std::optional<toolchain::Sandbox> sandbox;  // For a file that somebody else handed in.
  Role role = Role::stage;
  std::string label;  // For a file that is named by its path.
  bool is_tuned = false;

  const Stage& stage() const { return lab->stages[index]; }
  const std::string& stage_name() const { return is_tuned ? kTuned : stage().name; }
  const std::string& name() const { return label.empty() ? stage_name() : label; }
};

StageFile stage_file(const Lab& lab, int index, Tree tree);
StageFile tuned_file(const Lab& lab);
StageFile ceiling_file(const Ceiling& ceiling);

// Those of the stages, and then tuned.cu if this copy has it.
std::vector<StageFile> solution_files(const Lab& lab);

// By a stage's name, or kTuned. The file need not exist.
StageFile find_solution(const Lab& lab, std::string_view name);

// The headers that a solution includes as "../NAME". They lie in solutions/, and only a tuned.cu
// may use them.
std::vector<std::filesystem::path> shared_headers(const std::filesystem::path& source);

// Its shared headers count in it. Comments and layout do not.
std::string code_fingerprint(const std::filesystem::path& path);

// Writes v0 there as it is handed out, whatever has been done to the one in labs/.
StageFile given_stage(const Lab& lab, const std::filesystem::path& folder);

// How a command names it: "reduce v1".
inline std::string stage_words(const StageFile& file) {
  return file.lab->name + ' ' + (file.is_tuned ? kTuned : 'v' + std::to_string(file.index));
}

}  // namespace warpbook::lab
