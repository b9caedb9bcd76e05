#include <fmt/format.h>

#include <algorithm>

#include "cli/author/commands.hpp"
#include "cli/shared.hpp"
#include "figures/figures.hpp"
#include "io/files.hpp"
#include "io/parallel.hpp"
#include "report/markdown.hpp"
#include "report/recording.hpp"
#include "report/terminal.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::cli {
namespace {

std::vector<bench::StageCounts> count_solutions(const lab::Lab& lab, const profile::Gpu& gpu) {
  const std::vector<lab::StageFile> files = lab::solution_files(lab);
  std::vector<bench::StageCounts> counts(files.size());
  progress(fmt::format("counting {}", lab.name));
  io::parallel_for(counts.size(), [&](std::size_t i) {
    counts[i] = {files[i].stage_name(), bench::simulated_counts(files[i], gpu.multiprocessors)};
  });
  // The card's counters serve one program at a time.
  for (std::size_t i = 0; i < files.size(); ++i)
    counts[i].measured = bench::measured_counts(files[i]);
  return counts;
}

// Returns false, and keeps the old recording, if anything could not be timed at its full size.
bool record_lab(const lab::Lab& lab, const profile::Gpu& gpu) {
  report::Recording recording{.card = gpu.name,
                              .nvcc_version = toolchain::installation().nvcc_version,
                              .counts = count_solutions(lab, gpu),
                              .multiprocessors = gpu.multiprocessors};
  const io::Arguments solutions{{{"--solutions", {}}}};
  bool is_whole = true;
  for (const lab::Benchmark& benchmark : lab.benchmarks) {
    const bench::Results& results =
        recording.benchmarks.emplace_back(run_benchmark(solutions, lab, benchmark, gpu));
    fmt::print("{}\n", report::describe(results));
    std::fflush(stdout);
    is_whole &= !results.was_shrunk && std::ranges::all_of(results.rows, &bench::Row::has_time);
  }
  if (is_whole) report::save_recording(lab, recording, report::recording_path(lab));
  return is_whole;
}

int list_unmeasured(const io::Arguments& arguments) {
  for (const lab::Lab* each : chosen_labs(arguments))
    if (const auto stages = report::unmeasured_stages(*each, report::load_recording(*each));
        !stages.empty())
      fmt::print("not measured: {} {}\n", each->name, fmt::join(stages, " "));
  return kFine;
}

void record_estimates(const lab::Lab& lab) {
  std::vector<profile::CardFile> cards;
  for (const std::filesystem::path& path : profile::shipped_cards())
    cards.push_back(profile::load_card(path));
  std::vector<lab::EstimateNote> notes(cards.size() * lab.stages.size());
  progress(fmt::format("estimating {}", lab.name));
  io::parallel_for(notes.size(), [&](std::size_t i) {
    const profile::CardFile& card = cards[i / lab.stages.size()];
    const lab::StageFile file = lab::stage_file(lab, i % lab.stages.size(), lab::Tree::solutions);
    const lab::StageEstimate estimate = lab::estimate_together({file}, card).front();
    if (!estimate)
      throw InputError(fmt::format("{} has no estimate: {}", file.source.string(),
                                   estimate.unavailable_because));
    notes[i] = note_of(file, estimate, card);
  });
  progress("");
  record_notes(lab, notes);
}

int record_figures(const io::Arguments& arguments) {
  for (const lab::Lab* each : chosen_labs(arguments))
    for (const std::string& change : figures::renew(*each, figures::handout_of(*each)))
      fmt::print("{}\n", change);
  return kFine;
}

int record(const io::Arguments& arguments) {
  if (arguments.has("--list")) return list_unmeasured(arguments);
  if (arguments.has("--figures")) return record_figures(arguments);
  if (arguments.has("--estimates")) {
    for (const lab::Lab* each : chosen_labs(arguments)) record_estimates(*each);
    return kFine;
  }
  int status = kFine;
  if (!arguments.has("--pages-only"))
    for (const lab::Lab* each : chosen_labs(arguments))
      if (!record_lab(*each, required_gpu("record"))) {
        note(fmt::format("{} is not recorded, because a row has no time at its full size",
                         each->name));
        status = kFailed;
      }
  for (const std::filesystem::path& page : report::pages_with_generated_parts()) {
    const std::string fresh = report::regenerate(page, lab::all_labs());
    if (fresh == io::read_text(page)) continue;
    io::write_file(page, fresh);
    fmt::print("wrote {}\n", std::filesystem::proximate(page).string());
  }
  return status;
}

}  // namespace

Command record_command() {
  return {
      .name = "record",
      .example = "./warpbook record",
      .options =
          {{.name = "LAB", .help = "A lab (default: all)"},
           {"--pages-only", "", "Renew the tables from the recordings as they are; needs no GPU"},
           {"--estimates", "",
            "Only renew the solutions' estimates, for each card that is shipped; needs no GPU"},
           {"--figures", "",
            "Only draw the access patterns that the handouts declare; needs no GPU"},
           {"--list", "", "Only list the solutions whose recording is missing or out of date"}},
      .run = record};
}

}  // namespace warpbook::cli
