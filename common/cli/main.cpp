#include <fmt/core.h>

#include "cli/command.hpp"
#include "io/errors.hpp"

int main(int argc, char** argv) {
  using namespace warpbook::cli;
  try {
    const Command program{
        .name = "warpbook",
        .summary = "A CUDA lab workbook that runs with a GPU or without one",
        .example = "./warpbook check --help",
        .subcommands =
            {
                run_command(),        diff_command(),
                report_command(),     check_command(),
                exec_command(),       bench_command(),
                test_command(),       list_command(),
                watch_command(),      hint_command(),
                reset_command(),      pack_command(),
                doctor_command(),     new_command(),
                release_command(),    grade_command(),
                regrade_command(),    grade_task_command(),
                gradescope_command(), gradescope_results_command(),
                starters_command(),   record_command(),
            },
    };
    return dispatch(program, argc, argv);
  } catch (const warpbook::InputError& error) {
    fmt::print(stderr, "warpbook: {}\n", error.what());
    return kBadUsage;
  } catch (const std::bad_alloc&) {
    fmt::print(stderr, "warpbook: this job needs more memory than the machine will give\n");
    return kFault;
  } catch (const std::exception& error) {
    fmt::print(stderr, "warpbook: {}\n", error.what());
    return kFault;
  }
}
