// Picks the stage files from all that one student handed in.
#pragma once

#include "grade/intake/students.hpp"
#include "grade/submission.hpp"

namespace warpbook::grade::intake {

Submission pick_stages(const Student& student, const std::vector<const lab::Lab*>& labs);

}  // namespace warpbook::grade::intake
