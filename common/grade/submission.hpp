// Finds each student's stage files in what a learning platform exported.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lab/lab.hpp"

namespace warpbook::grade {

struct HandedFile {
  const lab::Lab* lab = nullptr;
  int stage = 0;
  std::string origin;  // Where it lay within the submission, in UTF-8.
  std::string bytes;   // As handed in.
};

struct Submission {
  std::string student;             // UTF-8, and different for each.
  std::vector<HandedFile> files;   // At most one for a stage.
  std::vector<std::string> notes;  // What was left aside or assumed, for student and instructor.
  // Why a person has to look before there can be a total: a broken archive, or two different
  // files for one stage. Empty if nobody has to.
  std::string trouble;
};

// Reads one submission or many, in the order of their names. Nothing is unpacked to disk, and no
// link is followed out of a submission. The folder `ignored` may lie within `path`.
// Throws InputError if `path` holds no submission.
std::vector<Submission> find_submissions(const std::filesystem::path& path,
                                         const std::vector<const lab::Lab*>& labs,
                                         const std::filesystem::path& ignored);

}  // namespace warpbook::grade
