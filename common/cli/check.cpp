#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "cli/checking.hpp"
#include "cli/shared.hpp"
#include "grade/job.hpp"

namespace warpbook::cli {
namespace {

// `meson test --setup grade` sets this: a stage that is not started then fails.
constexpr const char* kGradingVariable = "WARPBOOK_GRADING";

int check_for_marks(const std::string& tree, const lab::StageFile& file) {
  const grade::StageResult result = grade::do_job(tree, *file.lab, file.index);
  fmt::print("{}", grade::result_text(result));
  return result.is_passed() ? kFine : kFailed;
}

int check(const io::Arguments& arguments) {
  const std::vector<lab::StageFile> files = chosen_files(arguments);
  if (const auto tree = arguments.text(grade::kJobOption))
    return check_for_marks(*tree, files.front());
  const auto verdicts = check_and_report(arguments, files, chosen_check_options(arguments));
  int status = kFine;
  for (const lab::Verdict& verdict : verdicts) {
    if (verdict.status() != lab::Status::not_started || std::getenv(kGradingVariable) != nullptr)
      status = std::max(status, exit_status(verdict.status()));
    else if (arguments.has("STAGE"))
      status = kNotStarted;
  }
  return status;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Run every case with every check, and measure the stage's goal",
          .example = fmt::format("./warpbook check {} v1", lab::all_labs().front().name),
          .options = with_shared_options({
              {.name = "LAB", .help = "A lab (default: all)"},
              {.name = "STAGE", .help = "v0 to v4 (default: all)"},
              {"--case", "NAME", "Run only this case"},
              {"--sanitize", "", "Run the cases under compute-sanitizer too; needs a GPU"},
              file_option(),
              seed_file_option(),
              {grade::kJobOption, "FOLDER", "Used by `grade`, which lays out a submission there"},
          }),
          .run = check};
}

}  // namespace warpbook::cli
