// A source file that stands in for one stage of a lab, and how it becomes a program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lab/lab.hpp"
#include "toolchain/compile.hpp"

namespace warpbook::lab {

enum class Tree : char { labs, solutions };

struct StageFile {
  const Lab* lab = nullptr;
  int index = 0;
  std::filesystem::path source;
  std::vector<std::string> flags;             // More nvcc arguments.
  std::optional<toolchain::Sandbox> sandbox;  // For a file that somebody else handed in.

  const Stage& stage() const { return lab->stages[index]; }
};

StageFile stage_file(const Lab& lab, int index, Tree tree);

// Links a CUDA file with the harness. It defines either a lab's function or harness::prepare.
toolchain::Recipe harness_recipe(const std::filesystem::path& source,
                                 std::vector<std::string> flags = {});

// For the simulator, at the baseline architecture, until the caller says otherwise.
toolchain::Recipe recipe_for(const StageFile& file);

}  // namespace warpbook::lab
