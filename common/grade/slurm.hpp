// Grades a gradebook's students on a cluster, as a job array with a task for each.
// The tasks keep their verdicts in the book's folder, so there is nothing else to merge.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "grade/gradebook.hpp"

namespace warpbook::grade {

// The driver's command that a task runs, with the book's folder and a student's place in it.
inline constexpr const char* kTaskCommand = "grade-task";

// Returns when each waiting student's task has ended, well or not. It first waits for the tasks
// that an earlier run left behind. Throws SystemError if Slurm refuses or does not answer.
void grade_on_slurm(const Gradebook& book, const std::vector<std::string>& sbatch_options,
                    const std::function<void(const std::string&)>& announce);

}  // namespace warpbook::grade
