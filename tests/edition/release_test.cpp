// The commands release, new and pack. .ci/install builds what they write.
#include <algorithm>
#include <cctype>

#include "edition/files.hpp"
#include "io/files.hpp"
#include "lab/stage_file.hpp"
#include "lab/starter.hpp"
#include "support/driver.hpp"
#include "support/task_regions.hpp"

namespace warpbook::testing {
namespace {

namespace fs = std::filesystem;

edition::Files files_in(const fs::path& folder) {
  edition::Files files;
  for (const auto& entry : fs::recursive_directory_iterator(folder))
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(folder)] = edition::load(entry);
  return files;
}

std::string squeezed(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return text;
}

std::string without_comments(std::string_view text) {
  std::string code;
  for (const std::string_view line : io::split_lines(text)) code += line.substr(0, line.find("//"));
  return code;
}

fs::path solution_path(const lab::Lab& lab, int stage) {
  return lab::stage_file(lab, stage, lab::Tree::solutions).source;
}

// Each region cut from a solution and each sentence of the answers, squeezed.
std::vector<std::string> secrets_of(const lab::Lab& lab) {
  constexpr std::size_t kShortestSentence = 50;
  std::vector<std::string> secrets;
  for (int stage = 1; stage < lab.stage_count(); ++stage) {
    const auto regions = lab::hidden_regions(io::read_text(solution_path(lab, stage)));
    REQUIRE_FALSE(regions.empty());
    for (const std::string& region : regions) secrets.push_back(squeezed(without_comments(region)));
  }
  const fs::path answers_file = solution_path(lab, 0).replace_filename("answers.md");
  std::string answers = fs::exists(answers_file) ? squeezed(io::read_text(answers_file)) : "";
  std::ranges::replace(answers, '.', '\n');
  for (const std::string_view sentence : io::split_lines(answers))
    if (sentence.size() >= kShortestSentence) secrets.emplace_back(sentence);
  return secrets;
}

// The files that hold a secret, each with one that it holds.
std::map<std::string, std::string> leaks_in(const fs::path& folder) {
  std::vector<std::string> secrets;
  for (const lab::Lab& each : lab::all_labs())
    std::ranges::copy(secrets_of(each), std::back_inserter(secrets));
  std::map<std::string, std::string> leaks;
  for (const auto& [path, file] : files_in(folder)) {
    const std::string text = squeezed(file.bytes + without_comments(file.bytes));
    for (const std::string& secret : secrets)
      if (contains(text, secret)) leaks[path] = secret;
  }
  return leaks;
}

TEST_CASE("no file of the student edition holds a region of a solution, an answer or a picture") {
  const io::ScratchFolder copy;
  check_ends({"release", copy.path()}, 0, {"reduce", "lzw"});
  for (const auto& leak : leaks_in(copy.path())) FAIL_CHECK(leak.first, " holds ", leak.second);
  // The search could not read a screenshot or an archive.
  for (const auto& file : files_in(copy.path()))
    CHECK_MESSAGE(file.second.bytes.find('\0') == std::string::npos, file.first);
  for (const char* left_out : {"solutions", "tests", ".git"})
    CHECK_FALSE(fs::exists(copy / left_out));
}

TEST_CASE("a new workbook has untouched starters, and solutions that the same search finds") {
  const io::ScratchFolder copy;
  check_ends({"new", copy.path()}, 0, {"Made a workbook"});
  CHECK(lab::is_untouched_starter(io::read_text(copy / "labs/kmeans/v1_resident.cu")));
  const auto leaks = leaks_in(copy.path());
  CHECK(leaks.contains("solutions/kmeans/v1_resident.cu"));
  CHECK(leaks.contains("solutions/kmeans/answers.md"));
  CHECK(fs::exists(copy / "solutions/staged_copy.cuh"));
  check_refused({"new", copy.path()}, {"not an empty folder"});
  check_refused({"release", copy.path()}, {"neither an empty folder nor a student edition"});
}

TEST_CASE("a term's releases add only what they name, and keep the student's work") {
  const io::ScratchFolder copy;
  check_ends({"release", copy.path(), "--labs", "sort"}, 0, {"edition of sort."});
  CHECK(edition::load(copy / "warpbook").is_executable);
  CHECK_FALSE(fs::exists(copy / "handouts/reduce.md"));
  CHECK_FALSE(contains(io::read_text(copy / "handouts/README.md"), "(reduce.md)"));
  io::write_file(copy / "labs/sort/v1_tiles.cu", "mine");

  check_ends({"release", copy.path(), "--labs", "blur, reduce"}, 0, {"of reduce, sort, blur."});
  CHECK(contains(io::read_text(copy / "handouts/README.md"), "(reduce.md)"));
  // A student cannot ask for a solution by adding it to the record.
  io::write_file(copy / "edition.txt",
                 io::read_file(copy / "edition.txt") + "0 solutions/sort/v3_radix.cu\n");
  check_ends({"release", copy.path(), "--solutions", "sort/v1,blur"}, 0,
             {"of reduce, sort, blur."});
  edition::Files solutions = files_in(copy / "solutions");
  solutions.erase("staged_copy.cuh");  // The next test is about that.
  CHECK(solutions.size() == 2 + 6);
  CHECK(solutions.contains("blur/tuned.cu"));
  CHECK(solutions.contains("sort/v0_naive.cu"));
  CHECK(solutions.contains("sort/v1_tiles.cu"));
  CHECK(io::read_file(copy / "labs/sort/v1_tiles.cu") == "mine");
  check_ends({"release", copy.path()}, 0, {"Wrote 0 files"});

  check_ends({"release", copy.path(), "--solutions", "sort/v4,reduce/tuned"}, 0, {});
  CHECK_FALSE(fs::exists(copy / "solutions/sort/tuned.cu"));
  CHECK(fs::exists(copy / "solutions/reduce/tuned.cu"));
  CHECK_FALSE(fs::exists(copy / "solutions/reduce/v4_optimized.cu"));
}

TEST_CASE("a shared header is released with a tuned.cu that includes it, and no sooner") {
  const io::ScratchFolder copy;
  check_ends({"release", copy.path(), "--solutions", "reduce/v4,transpose/tuned"}, 0, {});
  CHECK_FALSE(fs::exists(copy / "solutions/staged_copy.cuh"));
  check_ends({"release", copy.path(), "--solutions", "reduce/tuned"}, 0, {});
  CHECK(fs::exists(copy / "solutions/staged_copy.cuh"));
}

TEST_CASE("a release with a mistaken name writes nothing") {
  const io::ScratchFolder copy;
  check_refused({"release", copy.path(), "--labs", "sort,srot"}, {"srot"});
  check_refused({"release", copy.path(), "--labs", ""}, {"--labs"});
  check_refused({"release", copy.path(), "--solutions", "sort/v5"}, {"v5"});
  check_refused({"release", copy.path(), "--labs", "sort", "--solutions", "blur"}, {"--labs blur"});
  check_refused({"release", ""}, {"empty"});
  CHECK(fs::is_empty(copy.path()));
}

TEST_CASE("pack zips a lab's five stage files as they are, and nothing else") {
  const io::ScratchFolder scratch;
  check_ends({"pack", "reduce", "--output", scratch / "my work.zip"}, 0, {"my work.zip"});
  REQUIRE(io::run({.arguments = {"python3", "-m", "zipfile", "-e", scratch / "my work.zip",
                                 scratch / "unpacked"}})
              .succeeded());
  const edition::Files files = files_in(scratch / "unpacked");
  CHECK(files.size() == 5);
  const lab::Lab& reduce = lab::find_lab(lab::all_labs(), "reduce");
  CHECK(files.at("labs/reduce/v1_tree.cu").bytes ==
        io::read_file(lab::stage_file(reduce, 1, lab::Tree::labs).source));
  check_refused({"pack", "reduce", "--output", scratch / "v1_tree.cu"}, {".zip"});
}

}  // namespace
}  // namespace warpbook::testing
