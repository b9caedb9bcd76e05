// What an instructor wants to know of the class as a whole.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "grade/papers.hpp"
#include "io/files.hpp"
#include "io/plural.hpp"
#include "lab/verdict.hpp"
#include "profile/timing.hpp"
#include "report/text.hpp"

namespace warpbook::grade {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string section(std::string_view title, const std::string& body) {
  return fmt::format("\n{}\n{}", title, report::indent(body.empty() ? "none\n" : body, 2));
}

std::string totals_line(const std::vector<Marks>& all) {
  std::vector<double> totals;
  for (const Marks& marks : all)
    if (marks.total) totals.push_back(*marks.total);
  const std::string counts =
      fmt::format("{} of {} with a total", totals.size(), io::counted(all.size(), "student"));
  if (totals.empty()) return counts + '\n';
  const profile::Spread spread = profile::spread_of(totals);
  return fmt::format("{}: least {}, median {}, most {}, out of {}\n", counts,
                     points_text(spread.least), points_text(spread.median),
                     points_text(spread.most), points_text(all.front().out_of));
}

std::string status_table(const std::vector<Marks>& all) {
  Rows rows{{"stage"}};
  for (int status = 0; status < static_cast<int>(lab::Status::unsupported); ++status)
    rows[0].emplace_back(name_of(static_cast<lab::Status>(status)));
  for (std::size_t stage = 0; stage < all.front().stages.size(); ++stage) {
    std::vector row{all.front().stages[stage].name};
    for (std::size_t column = 1; column < rows[0].size(); ++column)
      row.push_back(
          std::to_string(std::ranges::count(all, rows[0][column], [&](const Marks& marks) {
            return marks.stages[stage].result.status;
          })));
    rows.push_back(std::move(row));
  }
  return report::columns("lrrrrrr", rows);
}

std::string commonest_findings(const std::vector<Marks>& all) {
  constexpr std::size_t kMostShown = 15;
  std::map<std::pair<std::string, std::string>, int> students;
  for (const Marks& marks : all)
    for (const StageMark& mark : marks.stages)
      for (const std::string& kind : mark.result.findings) ++students[{mark.name, kind}];
  std::vector<std::pair<std::pair<std::string, std::string>, int>> ranked(students.begin(),
                                                                          students.end());
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.second; });
  ranked.resize(std::min(ranked.size(), kMostShown));
  Rows rows{{"students", "stage", "finding"}};
  for (const auto& [what, count] : ranked)
    rows.push_back({std::to_string(count), what.first, what.second});
  return ranked.empty() ? "" : report::columns("rll", rows);
}

// Files that ran are compared by what their kernels did, which no renaming hides.
std::string repeated_files(const Marks& marks) {
  std::map<std::string, std::vector<std::string>> stages_by_work;
  for (const StageMark& mark : marks.stages)
    if (mark.file != nullptr)
      stages_by_work[mark.result.work.empty() ? mark.file->sha256 : mark.result.work].push_back(
          mark.name);
  std::set<std::string> lines;
  for (const auto& [work, stages] : stages_by_work)
    if (stages.size() > 1)
      lines.insert(fmt::format("{}: {}\n", marks.student->name, fmt::join(stages, ", ")));
  return fmt::format("{}", fmt::join(lines, ""));
}

// The simulator counts inside the stage's own process, where host code could tamper with it.
std::string reaches_outside(const Gradebook& book, const Marks& marks) {
  constexpr std::array kWords{"WARPBOOK", "warpbook", "getenv",      "environ[", "fopen",
                              "fstream",  "fcntl.h",  "unistd.h",    "dlsym",    "syscall",
                              "system(",  "/proc/",   "extern \"C\""};
  std::string text;
  for (const StageMark& mark : marks.stages) {
    if (mark.file == nullptr || !mark.earned || mark.earned->sum() == 0) continue;
    const std::string source = io::read_file(book.source_of(*mark.file));
    const auto* const word = std::ranges::find_if(
        kWords, [&](const char* each) { return source.find(each) != std::string::npos; });
    if (word != kWords.end())
      text += fmt::format("{}: {} mentions {}\n", marks.student->name, mark.name, *word);
  }
  return text;
}

}  // namespace

std::string summary_text(const Gradebook& book, const std::vector<Marks>& all) {
  std::string held;
  std::string notes;
  std::string repeated;
  std::string unusual;
  for (const Marks& marks : all) {
    const Student& student = *marks.student;
    if (!marks.total) held += fmt::format("{}: {}\n", student.name, marks.held_because);
    for (const std::string& note : student.notes)
      notes += fmt::format("{}: {}\n", student.name, note);
    repeated += repeated_files(marks);
    unusual += reaches_outside(book, marks);
  }
  return printable(totals_line(all) + section("Without a total", held) +
                   section("Students by stage", status_table(all)) +
                   section("Commonest findings", commonest_findings(all)) +
                   section("One file handed in for several stages", repeated) +
                   section("Stages that earned points and reach for the system", unusual) +
                   section("Notes on what was handed in", notes));
}

}  // namespace warpbook::grade
