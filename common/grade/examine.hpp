// Checks one handed-in file for marks. This runs inside that stage's test of `meson test`.
#pragma once

#include "grade/conditions.hpp"
#include "grade/result.hpp"
#include "lab/stage_file.hpp"

namespace warpbook::grade {

// Throws SystemError where a failure may not be the file's own.
StageResult examine(lab::StageFile file, const Conditions& conditions);

// Throws SystemError, saying why, unless the lab's given stage builds and runs in the sandbox.
void require_working_sandbox(const lab::Lab& lab, const Conditions& conditions);

}  // namespace warpbook::grade
