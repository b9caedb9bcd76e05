// A command of the driver, as data. Each has a file of its own and a line in main.cpp.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/options.hpp"

namespace warpbook::cli {

inline constexpr int kFine = 0;
inline constexpr int kFailed = 1;  // A wrong result, a finding or a missed goal.
inline constexpr int kBadUsage = 2;
inline constexpr int kFault = 3;        // Of the machine or of Warpbook.
inline constexpr int kNotStarted = 77;  // What Meson takes for a skipped test.

// The name under which a command with `passes_on` finds its arguments, untouched.
inline constexpr const char* kPassedOn = "ARGUMENTS";

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<io::Option> options;
  std::function<int(const io::Arguments&)> run;  // Returns the exit status.
  std::vector<Command> subcommands;
  bool passes_on = false;
  bool is_internal = false;  // Only Warpbook's own scripts run it, so help leaves it out.
};

// Parses the command line and runs the command that it names. Throws InputError for bad usage.
int dispatch(const Command& program, int argc, const char* const* argv);

Command run_command();
Command diff_command();
Command report_command();
Command check_command();
Command exec_command();
Command bench_command();
Command test_command();
Command list_command();
Command watch_command();
Command hint_command();
Command reset_command();
Command pack_command();
Command doctor_command();
Command new_command();
Command release_command();
Command grade_command();
Command regrade_command();
Command grade_task_command();
Command gradescope_command();
Command gradescope_results_command();
Command starters_command();
Command record_command();

}  // namespace warpbook::cli
