#include "edition/contents.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include "edition/links.hpp"
#include "io/files.hpp"
#include "lab/stage_file.hpp"
#include "lab/starter.hpp"
#include "report/recording.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::edition {
namespace {

namespace fs = std::filesystem;
using Labs = std::vector<const lab::Lab*>;

const fs::path& workbook_root() { return toolchain::installation().root; }
fs::path own_file(std::string_view name) { return workbook_root() / "common/edition" / name; }
std::string from_root(const fs::path& path) { return path.lexically_relative(workbook_root()); }

void add_matches(Files& files, const fs::path& pattern) {
  const bool is_deep = pattern.parent_path().filename() == "**";
  const fs::path folder =
      workbook_root() / (is_deep ? pattern.parent_path() : pattern).parent_path();
  if (!fs::is_directory(folder)) return;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (!is_deep) entry.disable_recursion_pending();
    if (fnmatch(pattern.filename().c_str(), entry->path().filename().c_str(), FNM_PERIOD) == 0 &&
        entry->is_regular_file())
      files[from_root(*entry)] = load(*entry);
  }
}

void add_listed(Files& files, std::string_view list, const Labs& labs) {
  constexpr std::string_view kAnyLab = "LAB";
  const std::string text = io::read_text(own_file(list));
  for (const std::string_view line : io::split_lines(text)) {
    if (line.empty() || line.starts_with('#')) continue;
    if (const std::size_t at = line.find(kAnyLab); at == std::string_view::npos)
      add_matches(files, line);
    else
      for (const lab::Lab* each : labs)
        add_matches(files, std::string(line).replace(at, kAnyLab.size(), each->name));
  }
}

Files files_for_everyone(const Labs& labs) {
  Files files;
  add_listed(files, "student.list", labs);
  for (const lab::Lab* each : labs)
    for (int stage = 0; stage < each->stage_count(); ++stage)
      files[from_root(lab::stage_file(*each, stage, lab::Tree::labs).source)] = {
          lab::starter_text(*each, stage)};
  return files;
}

}  // namespace

Files student_edition(const Labs& labs, HiddenCases hidden) {
  Files files = files_for_everyone(labs);
  for (const lab::Lab* each : labs)
    for (int stage = 0; stage < each->stage_count(); ++stage)
      files[lab::kept_starter_path(*each, stage)] = {lab::starter_text(*each, stage)};
  for (const lab::Lab* each : labs) {
    // Without the solutions, an edition could not tell that it is out of date.
    if (!report::unmeasured_stages(*each, report::load_recording(*each)).empty())
      files.erase(from_root(report::recording_path(*each)));
    if (hidden == HiddenCases::included)
      add_matches(files, "solutions/" + each->name + "/hidden_cases.cpp");
  }
  files["README.md"] = load(own_file("README.md.in"));
  files[".github/workflows/check.yml"] = load(own_file("check.yml"));
  drop_dead_links(files);

  Record record;
  for (const auto& [path, file] : files) record[path] = fingerprint_of(file);
  files[kRecordName] = to_file(record);
  return files;
}

Files fresh_workbook() {
  Labs labs;
  for (const lab::Lab& each : lab::all_labs()) labs.push_back(&each);
  if (fs::exists(workbook_root() / kRecordName)) return student_edition(labs);
  Files files = files_for_everyone(labs);
  add_listed(files, "instructor.list", labs);
  return files;
}

void add_solution(Files& files, const lab::StageFile& solution) {
  files[from_root(solution.source)] = load(solution.source);
  for (const fs::path& header : lab::shared_headers(solution.source))
    files[from_root(header)] = load(header);
}

bool holds_lab(const Record& record, const lab::Lab& lab) {
  return record.contains(fmt::format("labs/{0}/{0}.hpp", lab.name));
}

}  // namespace warpbook::edition
