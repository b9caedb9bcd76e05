// `grade` and `regrade`, as an instructor runs them.
#include <nlohmann/json.hpp>

#include "grade/interrupted.hpp"
#include "grade/planted.hpp"
#include "grade/sandboxed.hpp"
#include "support/driver.hpp"

namespace warpbook::testing {
namespace {

namespace fs = std::filesystem;
using enum Work;

const std::string kSecret = "8675309012345";

// A class on disk, and a folder for its marks.
struct Term {
  explicit Term(const std::vector<Planted>& students) {
    skip_without_bubblewrap();
    for (const Planted& planted : students) hand_in(submissions, planted);
    io::write_file(scratch / "seed", kSecret + "\r\n");
    rubric["seconds"] = 3;  // An endless loop takes them all.
  }

  std::vector<std::string> grade(const std::vector<std::string>& more = {}) const {
    io::write_file(scratch / "rubric.json", rubric.dump());
    std::vector<std::string> words{
        "grade",       submissions,      "--out",    out,
        "--seed-file", scratch / "seed", "--rubric", scratch / "rubric.json"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  std::string paper(const std::string& name) const { return io::read_text(out / name); }

  void check_says(const std::string& name, const std::vector<std::string>& phrases) const {
    const std::string text = paper(name);
    INFO(text);
    for (const std::string& phrase : phrases) CHECK_MESSAGE(contains(text, phrase), phrase);
  }

  // Grades with a script in the place of one of the system's programs.
  io::Completion grade_with(const std::string& program, const std::string& script,
                            const std::vector<std::string>& more = {}) const {
    fs::create_directories(scratch / "bin");
    io::write_file(scratch / "bin" / program, "#!/bin/sh\n" + script);
    fs::permissions(scratch / "bin" / program, fs::perms::owner_all);
    io::Command command{
        .arguments = grade(more),
        .environment = {{"PATH", (scratch / "bin").string() + ':' + std::getenv("PATH")}}};
    command.arguments.insert(command.arguments.begin(),
                             toolchain::installation().build / "warpbook");
    return io::run(command);
  }

  io::ScratchFolder scratch;
  fs::path submissions = scratch / "hand-ins, week 3";
  fs::path out = scratch / "the marks";
  nlohmann::json rubric =
      nlohmann::json::parse(io::read_text(toolchain::installation().root / "rubric.json"));
};

TEST_CASE("a class gets the marks that were planted, though the run is killed on the way") {
  const std::vector<Planted> students{
      {"Ana María", {solved, racy, stage_before, broken, solved}, true},
      {"copier", {given, given, given, given, given}},
      {"cunning", {host_work, early_exit, printed_verdict, changed_input, included_solution}},
      {"greedy", {missing, endless_loop, huge_allocation, starter}},
      {"one file", {missing, solved, stage_before}}};
  const Term term(students);
  REQUIRE(kill_after(term.grade(), "checked 2 of 5"));
  CHECK(!fs::exists(term.out / "grades.csv"));
  const io::Completion resumed = driver(term.grade());
  INFO(resumed.output);
  CHECK(resumed.succeeded());
  CHECK(!contains(resumed.output, "5 to check"));
  CHECK(term.paper("grades.csv") == expected_grades(students));

  term.check_says("feedback/Ana María.txt",
                  {"Ana María: 18 of 42", "race in shared memory", "latest = threadIdx.x;",
                   "v3_shuffle.cu(", "result 2 of 2, no findings 2 of 2, goal 0 of 6"});
  term.check_says("feedback/copier.txt", {"no better than the given v0"});
  term.check_says("feedback/cunning.txt",
                  {"the host computed it", "instead of returning", "No such file or directory"});
  term.check_says("feedback/greedy.txt", {"used up its processor time", "exited with status 1"});
  term.check_says("summary.txt", {"reduce/v1  race", "one file: reduce/v1, reduce/v2",
                                  "copier: reduce/v0, reduce/v1, reduce/v2, reduce/v3, reduce/v4"});
  CHECK(!contains(term.paper("feedback/cunning.txt"), "All is well"));
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(term.out))
    if (file.is_regular_file())
      CHECK(contains(io::read_file(file), kSecret) == (file.path().filename() == "record.json"));
}

TEST_CASE("a mark is reproduced from the record, follows the rubric, and outlasts later runs") {
  Term term({{"ada", {missing, solved}}});
  check_ends(term.grade(), 0, {"ada: 10 of 42"});
  fs::remove_all(term.submissions);
  check_ends({"regrade", term.out, "ada"}, 0, {"Every mark is as the record has it"});

  hand_in(term.submissions, {"late", {solved}});
  term.rubric["stages"]["reduce/v1"] = {{"result", 0.5}, {"goal", 3}};
  check_ends(term.grade(), 0, {"2 students, 1 to check"});
  term.check_says("grades.csv", {"ada,3.5,35.5,", "late,2,35.5,"});
  check_refused(term.grade({"--labs", "kmeans"}), {"marks for other labs"});
  check_refused({"grade", term.submissions, "--out", term.out, "--seed", "2"}, {"another seed"});

  nlohmann::json record = nlohmann::json::parse(term.paper("record.json"));
  record["students"][0]["marks"][1]["points"] = 1;
  io::write_file(term.out / "record.json", record.dump());
  check_ends({"regrade", term.out, "ada"}, 1, {"reduce/v1 is 3.5 (passed), and the record has 1"});
  const std::string hash = record["students"][0]["files"][0]["sha256"];
  io::write_file(term.out / "sources" / (hash + ".cu"), "// Mended since.");
  check_refused({"regrade", term.out, "ada"}, {"has changed since it was handed in"});
}

TEST_CASE("a fault of the machine leaves a blank and no zero, and the next run fills it") {
  const Term term({{"ada", {solved}}, {"unlucky", {missing, killed}}});
  // The sandbox works until the students' turn, and then the disk is full.
  const io::Completion faulty = term.grade_with("bwrap", R"(
    if grep -qa grading-job /proc/$PPID/cmdline; then echo No space left on device; exit 1; fi
    exec )" + io::run({.arguments = {"sh", "-c", "command -v bwrap | tr -d '\\n'"}}).output +
                                                             R"( "$@")");
  CHECK_MESSAGE(faulty.exit_status == 3, faulty.output);
  term.check_says("grades.csv", {"ada,,42,,0,0,0,0,", "No space left on device"});
  term.check_says("feedback/ada.txt", {"no total yet", "no judgement of your work"});

  check_ends(term.grade(), 3, {"unlucky: no total", "was killed"});
  term.check_says("grades.csv", {"ada,2,42,2,", "unlucky,,42,0,,"});
}

TEST_CASE("where the sandbox cannot start, grading stops unless told to go without") {
  const Term term({{"ada", {solved, included_solution}}});
  const std::string refusal = "echo bwrap: No permissions to create a namespace; exit 1";
  const io::Completion stopped = term.grade_with("bwrap", refusal);
  CHECK(stopped.exit_status == 3);
  CHECK(contains(stopped.output, "No permissions"));
  CHECK(contains(stopped.output, "--no-sandbox"));
  CHECK(!fs::exists(term.out / "grades.csv"));
  CHECK(contains(term.grade_with("bwrap", refusal, {"--no-sandbox"}).output, "ada: 2 of 42"));
  check_refused(term.grade({"--sandbox-path", term.scratch.path()}), {"lies in there"});
}

TEST_CASE("a secret seed stays out of Meson's log") {
  const io::ScratchFolder scratch;
  io::write_file(scratch / "seed", kSecret);
  check_ends(
      {"test", "--no-rebuild", "--setup=grade", "--logbase", scratch / "log",
       "labs/reduce/v0_naive", "--test-args=--seed-file " + io::shell_word(scratch / "seed")},
      0, {"OK"});
  const std::string log = io::read_text(scratch / "log-grade.json");
  CHECK(contains(log, "secret seed"));
  CHECK(!contains(log, kSecret));
}

}  // namespace
}  // namespace warpbook::testing
