// The autograder that Gradescope builds into a container, and the results that it reads back.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "edition/files.hpp"
#include "grade/marks.hpp"

namespace warpbook::grade {

// The two scripts, a student edition of these labs, the rubric and the seed.
// Throws InputError if the rubric gives points for speed, since the containers have no GPU.
edition::Files autograder_files(const std::vector<const lab::Lab*>& labs, const Rubric& rubric,
                                std::uint64_t seed);

// The text of results.json. Its format has no way to say "no mark", so this throws SystemError
// where a stage is ungraded.
std::string gradescope_results(const Marks& marks);

}  // namespace warpbook::grade
