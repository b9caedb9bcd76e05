// The folder that `grade` fills. With it alone, any mark can be reproduced:
//
//   record.json            the seed, the rubric, the toolchain, and each student's files and marks
//   sources/HASH.cu        each file as it was handed in
//   verdicts/KEY/*.json    what became of a file, where KEY stands for the conditions and toolchain
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grade/conditions.hpp"
#include "grade/rubric.hpp"
#include "grade/submission.hpp"

namespace warpbook::grade {

struct KeptFile {
  const lab::Lab* lab = nullptr;
  int stage = 0;
  std::string origin;
  std::string sha256;
};

// As the record has it, for an appeal.
struct RecordedMark {
  std::string stage;  // "kmeans/v2"
  std::string status;
  std::optional<double> points;

  bool operator==(const RecordedMark&) const = default;
};

struct Student {
  std::string name;
  std::string feedback;  // The name of their file in feedback/.
  std::vector<KeptFile> files;
  std::vector<std::string> notes;
  std::string trouble;
  std::vector<RecordedMark> marks;
};

// Versions and hashes by name: nvcc, the host's compiler, the driver and the simulator.
using Toolchain = std::map<std::string, std::string>;
Toolchain this_toolchain();

struct Gradebook {
  std::filesystem::path folder;
  Conditions conditions;
  Toolchain toolchain;
  Rubric rubric;
  std::vector<const lab::Lab*> labs;
  std::vector<Student> students;  // In the order of their names.

  std::filesystem::path source_of(const KeptFile& file) const;
  std::optional<StageResult> result_of(const KeptFile& file) const;
  void keep_result(const KeptFile& file, const StageResult& result) const;
};

bool is_gradebook(const std::filesystem::path& folder);
Gradebook open_gradebook(const std::filesystem::path& folder);
void write_record(const Gradebook& book);

// Keeps a copy of the files. A student who is there already is replaced, and the others stay.
void enrol(Gradebook& book, const std::vector<Submission>& submissions);

}  // namespace warpbook::grade
