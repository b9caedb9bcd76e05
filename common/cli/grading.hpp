// What the instructor's commands share.
#pragma once

#include <string>
#include <vector>

#include "grade/gradebook.hpp"
#include "io/options.hpp"

namespace warpbook::cli {

// `own`, and then --rubric, --seed and --seed-file.
std::vector<io::Option> with_marking_options(std::vector<io::Option> own);

// `own`, and then --jobs and the options about the sandbox.
std::vector<io::Option> with_machine_options(std::vector<io::Option> own);

grade::Rubric chosen_rubric(const io::Arguments& arguments);

// From --seed or --seed-file, if either is there.
std::optional<std::uint64_t> given_seed(const io::Arguments& arguments);

toolchain::Sandbox chosen_sandbox(const io::Arguments& arguments, const grade::Rubric& rubric);

void show_progress(const std::string& line);

// Grades these students of the book on this machine, showing progress.
void grade_here(const io::Arguments& arguments, const grade::Gradebook& book,
                const std::vector<std::size_t>& students);

}  // namespace warpbook::cli
