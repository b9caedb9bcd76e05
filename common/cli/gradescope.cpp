#include "grade/gradescope.hpp"

#include <fmt/core.h>

#include "cli/grading.hpp"
#include "cli/shared.hpp"
#include "grade/seed.hpp"
#include "io/files.hpp"

namespace warpbook::cli {
namespace {

int write_autograder(const io::Arguments& arguments) {
  const std::filesystem::path path = *arguments.text("FILE");
  if (path.extension() != ".zip")
    throw InputError(
        fmt::format("Gradescope takes a zip, so {} has to end in .zip", path.string()));
  const std::vector<const lab::Lab*> labs = chosen_labs(arguments);
  const grade::Rubric rubric = chosen_rubric(arguments);
  const std::optional<std::uint64_t> seed = given_seed(arguments);
  edition::write_zip(path,
                     grade::autograder_files(labs, rubric, seed ? *seed : grade::workbook_seed()));
  std::filesystem::permissions(
      path, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);

  const grade::Marks blank = grade::marks_of({.rubric = rubric, .labs = labs}, {});
  fmt::print("Wrote {}. Set the assignment's autograder points to {}.\n", path.string(),
             grade::points_text(blank.out_of));
  fmt::print("It holds the secret seed, so keep it from students.\n");
  return kFine;
}

int write_results(const io::Arguments& arguments) {
  const grade::Gradebook book = grade::open_gradebook(*arguments.text("DIR"));
  io::write_file(*arguments.text("FILE"),
                 grade::gradescope_results(grade::marks_of(book, book.students.at(0))));
  return kFine;
}

}  // namespace

Command gradescope_command() {
  return {.name = "gradescope",
          .summary = "Write an autograder for Gradescope",
          .example = fmt::format("./warpbook gradescope autograder.zip --labs {}",
                                 lab::all_labs()[0].name),
          .options = with_marking_options({
              {.name = "FILE", .help = "The zip to write", .required = true},
              {.name = "--labs",
               .placeholder = "A,B",
               .help = "The labs of this assignment",
               .required = true},
          }),
          .run = write_autograder};
}

Command gradescope_results_command() {
  return {.name = "gradescope-results",
          .summary = "Used by run_autograder: write one student's marks as Gradescope reads them",
          .example = "./warpbook gradescope-results marks results.json",
          .options = {{.name = "DIR", .help = "What `grade` had as --out", .required = true},
                      {.name = "FILE", .help = "The file to write", .required = true}},
          .run = write_results,
          .is_internal = true};
}

}  // namespace warpbook::cli
