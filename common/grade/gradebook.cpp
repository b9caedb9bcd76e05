#include "grade/gradebook.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/fingerprint.hpp"
#include "io/process.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::grade {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRecord = "record.json";

fs::path verdict_path(const Gradebook& book, const KeptFile& file) {
  const std::string key = io::fingerprint(Json{to_json(book.conditions), book.toolchain}.dump());
  return book.folder / "verdicts" / key /
         fmt::format("{}-v{}-{}.json", file.lab->name, file.stage, file.sha256);
}

std::string keep_source(const Gradebook& book, const std::string& bytes) {
  const io::ScratchFolder scratch;
  io::write_file(scratch / "source", bytes);
  std::string sha256 = sha256_of(scratch / "source");
  io::write_file(book.source_of({.sha256 = sha256}), bytes);
  return sha256;
}

// A name that is one file's on any system, whichever way it treats capitals.
std::string feedback_name(const std::string& student, const std::vector<Student>& others) {
  constexpr std::size_t kMostBytes = 150;
  std::string stem;
  for (const unsigned char byte : student) {
    const bool continues_letter = (byte & 0xC0) == 0x80;
    if (stem.size() >= kMostBytes && !continues_letter) break;
    const std::string_view unfit = stem.empty() ? R"(/\:*?"<>|.-)" : R"(/\:*?"<>|)";
    stem += byte < ' ' || unfit.find(byte) != std::string_view::npos ? '_' : byte;
  }
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::any_of(others, [&](const Student& other) {
      return strcasecmp(other.feedback.c_str(), name.c_str()) == 0;
    });
  };
  std::string name = stem + ".txt";
  for (int number = 2; is_taken(name); ++number) name = fmt::format("{} ({}).txt", stem, number);
  return name;
}

Json student_json(const Student& student) {
  Json json{{"name", student.name},       {"feedback", student.feedback}, {"notes", student.notes},
            {"trouble", student.trouble}, {"files", Json::array()},       {"marks", Json::array()}};
  for (const KeptFile& file : student.files)
    json["files"].push_back({{"lab", file.lab->name},
                             {"stage", fmt::format("v{}", file.stage)},
                             {"origin", file.origin},
                             {"sha256", file.sha256}});
  for (const RecordedMark& mark : student.marks)
    json["marks"].push_back({{"stage", mark.stage},
                             {"status", mark.status},
                             {"points", mark.points ? Json(*mark.points) : Json()}});
  return json;
}

Student student_from(const Json& json) {
  Student student{.name = json.at("name"),
                  .feedback = json.at("feedback"),
                  .notes = json.at("notes"),
                  .trouble = json.at("trouble")};
  for (const Json& file : json.at("files")) {
    const lab::Lab& lab = lab::find_lab(lab::all_labs(), file.at("lab").get<std::string>());
    student.files.push_back({&lab, lab::find_stage(lab, file.at("stage").get<std::string>()),
                             file.at("origin"), file.at("sha256")});
  }
  for (const Json& mark : json.at("marks")) {
    student.marks.push_back({mark.at("stage"), mark.at("status")});
    if (!mark.at("points").is_null()) student.marks.back().points = mark["points"].get<double>();
  }
  return student;
}

}  // namespace

Toolchain this_toolchain() {
  const toolchain::Installation& tools = toolchain::installation();
  const io::Completion compiler = io::run({.arguments = {tools.host_compiler, "-dumpfullversion"}});
  return {{"nvcc", tools.nvcc_version},
          {"host_compiler", std::string(io::trim(compiler.output))},
          {"driver_sha256", sha256_of(tools.build / "warpbook")},
          {"simulator_sha256", sha256_of(tools.simulator)}};
}

fs::path Gradebook::source_of(const KeptFile& file) const {
  return folder / "sources" / (file.sha256 + ".cu");
}

std::optional<StageResult> Gradebook::result_of(const KeptFile& file) const {
  std::optional<StageResult> result;
  if (const fs::path path = verdict_path(*this, file); fs::exists(path))
    read_document(path, [&](const Json& json) { result = result_from(json); });
  return result;
}

void Gradebook::keep_result(const KeptFile& file, const StageResult& result) const {
  const fs::path path = verdict_path(*this, file);
  fs::create_directories(path.parent_path());
  write_document(path, to_json(result));
}

bool is_gradebook(const fs::path& folder) { return fs::exists(folder / kRecord); }

Gradebook open_gradebook(const fs::path& folder) {
  Gradebook book{.folder = folder};
  read_document(folder / kRecord, [&](const Json& json) {
    book.conditions = conditions_from(json);
    book.toolchain = json.at("toolchain");
    book.rubric = rubric_from(json.at("rubric"));
    for (const Json& name : json.at("labs"))
      book.labs.push_back(&lab::find_lab(lab::all_labs(), name.get<std::string>()));
    for (const Json& student : json.at("students")) book.students.push_back(student_from(student));
  });
  return book;
}

void write_record(const Gradebook& book) {
  Json json = to_json(book.conditions);
  json["toolchain"] = book.toolchain;
  json["rubric"] = to_json(book.rubric);
  json["labs"] = lab::names_of(book.labs);
  for (const Student& student : book.students) json["students"].push_back(student_json(student));
  write_document(book.folder / kRecord, json);
}

void enrol(Gradebook& book, const std::vector<Submission>& submissions) {
  fs::create_directories(book.folder / "sources");
  for (const Submission& submission : submissions) {
    std::erase_if(book.students,
                  [&](const Student& old) { return old.name == submission.student; });
    Student student{.name = submission.student,
                    .feedback = feedback_name(submission.student, book.students),
                    .notes = submission.notes,
                    .trouble = submission.trouble};
    for (const HandedFile& file : submission.files)
      if (std::ranges::find(book.labs, file.lab) != book.labs.end())
        student.files.push_back({file.lab, file.stage, file.origin, keep_source(book, file.bytes)});
    book.students.push_back(std::move(student));
  }
  std::ranges::sort(book.students, {}, &Student::name);
}

}  // namespace warpbook::grade
