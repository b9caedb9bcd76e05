#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/grading.hpp"
#include "cli/shared.hpp"
#include "grade/grading.hpp"
#include "grade/papers.hpp"
#include "grade/seed.hpp"
#include "grade/slurm.hpp"
#include "io/files.hpp"
#include "io/plural.hpp"
#include "lab/starter.hpp"

namespace warpbook::cli {
namespace {

namespace fs = std::filesystem;

// A whole workbook that is handed in has every lab, and a v0 in each.
std::vector<const lab::Lab*> labs_worked_on(const std::vector<grade::Submission>& submissions) {
  const auto labs_with = [&](const auto& is_sign) {
    std::vector<const lab::Lab*> labs;
    for (const lab::Lab& each : lab::all_labs())
      if (std::ranges::any_of(submissions, [&](const grade::Submission& submission) {
            return std::ranges::any_of(submission.files, [&](const grade::HandedFile& file) {
              return file.lab == &each && is_sign(file);
            });
          }))
        labs.push_back(&each);
    return labs;
  };
  std::vector labs = labs_with([](const grade::HandedFile& file) {
    return file.stage > 0 && !lab::is_untouched_starter(file.bytes);
  });
  if (labs.empty()) labs = labs_with([](const grade::HandedFile&) { return true; });
  if (labs.empty()) throw InputError("no stage file was found, such as labs/LAB/v0_naive.cu");
  return labs;
}

// What an earlier run left in the folder stands: marks that were given are never lost to a slip.
grade::Gradebook begun_or_resumed(const io::Arguments& arguments, const fs::path& folder) {
  const std::optional<std::uint64_t> seed = given_seed(arguments);
  const auto labs =
      arguments.has("--labs") ? chosen_labs(arguments) : std::vector<const lab::Lab*>{};
  const auto occupied = [&](std::string_view by) {
    return InputError(fmt::format("{} holds {}; choose another --out", folder.string(), by));
  };
  if (!grade::is_gradebook(folder)) {
    if (fs::exists(folder) && !fs::is_directory(folder))
      throw InputError(fmt::format("--out is a folder, and {} is a file", folder.string()));
    for (const char* name : {"grades.csv", "summary.txt", "feedback"})
      if (fs::exists(folder / name)) throw occupied(fmt::format("{}, and no record.json", name));
    return {.folder = folder,
            .conditions = {.seed = seed ? *seed : grade::workbook_seed()},
            .labs = labs};
  }
  grade::Gradebook book = grade::open_gradebook(folder);
  if (seed && *seed != book.conditions.seed) throw occupied("marks from another seed");
  if (!labs.empty() && !std::ranges::is_permutation(labs, book.labs))
    throw occupied("marks for other labs");
  return book;
}

int report_class(const grade::Gradebook& book, const std::vector<grade::Marks>& all) {
  int status = kFine;
  for (const grade::Marks& marks : all) {
    if (marks.has_ungraded_stage()) status = kFault;
    if (marks.total && all.size() > 1) continue;
    const std::string total = marks.total
                                  ? fmt::format("{} of {}", grade::points_text(*marks.total),
                                                grade::points_text(marks.out_of))
                                  : "no total, because " + marks.held_because;
    fmt::print("{}\n", grade::printable(marks.student->name + ": " + total));
  }
  fmt::print("Wrote grades.csv, summary.txt and feedback/ for {} to {}\n",
             io::counted(all.size(), "student"), book.folder.string());
  if (status == kFault) fmt::print("The same command tries the ungraded stages again.\n");
  return status;
}

int grade_class(const io::Arguments& arguments) {
  if (arguments.has("--sbatch") && !arguments.has("--slurm"))
    throw InputError("--sbatch goes with --slurm");
  if (arguments.has("--jobs") && arguments.has("--slurm"))
    throw InputError("with --slurm, --sbatch=--cpus-per-task=N takes the place of --jobs");
  const fs::path path = *arguments.text("PATH");
  const grade::Rubric rubric = chosen_rubric(arguments);
  grade::Gradebook book = begun_or_resumed(arguments, *arguments.text("--out"));
  book.rubric = rubric;
  book.conditions.sandbox = chosen_sandbox(arguments, rubric);
  book.toolchain = grade::this_toolchain();

  const std::vector<grade::Submission> submissions = grade::find_submissions(
      path, book.labs.empty() ? chosen_labs(arguments) : book.labs, book.folder);
  if (book.labs.empty()) book.labs = labs_worked_on(submissions);
  std::vector secrets{path};
  if (const auto seed_file = arguments.text("--seed-file")) secrets.emplace_back(*seed_file);
  grade::require_hidden(book, secrets);

  if (fs::create_directories(book.folder)) fs::permissions(book.folder, fs::perms::owner_all);
  grade::enrol(book, submissions);
  grade::write_record(book);
  const std::vector<std::size_t> waiting = grade::waiting_students(book);
  fmt::print(stderr, "grading {}: {}, {} to check\n", fmt::join(lab::names_of(book.labs), " "),
             io::counted(book.students.size(), "student"), waiting.size());
  if (arguments.has("--slurm"))
    grade::grade_on_slurm(book, arguments.all("--sbatch"), show_progress);
  else
    grade_here(arguments, book, waiting);
  return report_class(book, grade::write_papers(book));
}

}  // namespace

Command grade_command() {
  return {
      .name = "grade",
      .summary = "Mark one submission or a class, in a sandbox",
      .example = "./warpbook grade submissions.zip --out marks",
      .options = with_machine_options(with_marking_options({
          {.name = "PATH", .help = "A submission, or a folder or zip of them", .required = true},
          {.name = "--out",
           .placeholder = "DIR",
           .help = "Where the marks go. A run that was stopped goes on from there",
           .required = true},
          {"--labs", "A,B", "The labs to mark (default: those that anybody has begun)"},
          {"--slurm", "", "Check each student in a task of a Slurm job array, and wait"},
          {"--sbatch", "OPTION", "Pass this to sbatch, as in --sbatch=--partition=gpu",
           io::Option::kAnyNumber},
      })),
      .run = grade_class};
}

}  // namespace warpbook::cli
