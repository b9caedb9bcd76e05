#include "report/markdown.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "lab/estimate.hpp"
#include "profile/card_file.hpp"
#include "report/recording.hpp"
#include "report/text.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::report {
namespace {

constexpr std::string_view kOpening = "<!-- generated: ";
constexpr std::string_view kClosing = "<!-- end -->";
constexpr const char* kNotMeasured = "Times of the solutions on a GPU: not measured.\n";

using Labs = std::vector<const lab::Lab*>;

std::string goal_text(const lab::Lab& lab, int index) {
  std::string text =
      "**Goal**, in simulated counts. [Each bound](../docs/verdicts.md) also has to hold, with "
      "some slack, at a size\n"
      "that comes from the seed.\n\n| | Count | Bound | Case |\n|---|---|---|---|\n";
  const auto add = [&](const char* label, const std::string& what, lab::Limit limit,
                       const std::string& where) {
    text += fmt::format("| {} | {} | {} {} | {} |\n", label, what,
                        limit.is_floor ? "at least" : "at most", significant(limit.value), where);
  };
  const auto quoted = [&](const std::string& name) {
    return fmt::format("`{}`", lab.case_for(name));
  };
  const lab::Stage& stage = lab.stages[index];
  for (const lab::Bound& bound : stage.goal)
    add("the idea", describe(bound), bound.limit, quoted(bound.on_case));
  for (const lab::Bound& bound : stage.keeps)
    add("kept", describe(bound), bound.limit, quoted(bound.on_case));
  if (stage.width)
    add("width", lab::kWidthName, {true, stage.width->warps},
        quoted(stage.width->on_case) + ", or scaled to " +
            problem_text(lab, estimate_benchmark(lab), estimate_size(lab, index)));
  for (const lab::Bound& floor : lab.floors)
    add("floor", describe(floor), floor.limit,
        floor.is_on_every_case ? "those above; half as much on all others" : "those above");
  return text;
}

std::string figure_cells(const bench::Row& row, const lab::Benchmark& benchmark) {
  if (!row.is_measured) return "not measured | | | |";
  const auto times = [&](double bench::SpeedUp::* clock) {
    return row.speed_up ? fmt::format("{:.2f}×", *row.speed_up.*clock) : "";
  };
  return fmt::format("{} | {} | {} | {} | {}", duration(row.time.median),
                     times(&bench::SpeedUp::time), rate(row.rate, benchmark.unit),
                     row.role == bench::Role::ceiling ? "" : duration(row.whole_call.median),
                     times(&bench::SpeedUp::whole_call));
}

std::string row_table(const Recording& recording, const std::vector<std::string>& stages) {
  std::string text =
      "| Benchmark | Program | Problem | Time | Speed-up | Rate | Whole call | Speed-up |\n"
      "|---|---|---|--:|--:|--:|--:|--:|\n";
  for (const bench::Results& results : recording.benchmarks) {
    std::string label =
        fmt::format("{} ({})", results.benchmark->name, clock_name(*results.benchmark));
    for (const bench::Row& row : unfolded(rows_about(results, stages)))
      text += fmt::format("| {} | {} | {} | {} |\n", std::exchange(label, ""), row.name,
                          row.size_text, figure_cells(row, *results.benchmark));
  }
  return text;
}

// The last stage's table shows how far there is still to go.
std::string measured_text(const lab::Lab& lab, int stage) {
  const Recording recording = load_recording(lab);
  if (recording.card.empty()) return kNotMeasured;
  return fmt::format(
      "**Measured** for the solutions on an {}. A speed-up is over the row above.\n\n{}",
      recording.card,
      row_table(recording, {lab.stages[std::max(stage - 1, 0)].name, lab.stages[stage].name,
                            stage == lab.stage_count() - 1 ? lab::kTuned : ""}));
}

std::string benchmarks_text(const Labs& labs) {
  std::string text;
  for (const lab::Lab* lab : labs) {
    const Recording recording = load_recording(*lab);
    std::vector<std::string> stages{lab::kTuned};
    for (const lab::Stage& stage : lab->stages) stages.push_back(stage.name);
    text += fmt::format("\n### {}\n\n", lab->name);
    text += recording.card.empty()
                ? kNotMeasured
                : fmt::format("`./warpbook bench {} --solutions` on an {}, with nvcc {}.\n\n{}",
                              lab->name, recording.card, recording.nvcc_version,
                              row_table(recording, stages));
  }
  return text;
}

std::string target_text(const bench::Comparison& comparison) {
  if (comparison.target.ratio == 0) return "none";
  if (!comparison.ratio) return fmt::format("{}×", comparison.target.ratio);
  return fmt::format("{}×, {}", comparison.target.ratio, comparison.met() ? "met" : "**missed**");
}

std::string against_text(const lab::Target& target) {
  return target.whole_call ? target.against + ", in the whole call" : target.against;
}

std::string comparisons_text(const Labs& labs, bool targets_only) {
  std::string text =
      "| Lab | Problem | `tuned`'s rate | Of | Target | Card |\n|---|---|--:|---|---|---|\n";
  for (const lab::Lab* lab : labs) {
    const Recording recording = load_recording(*lab);
    for (const bench::Results& results : recording.benchmarks)
      for (const bench::Comparison& comparison : results.comparisons)
        if (comparison.stage == lab::kTuned && (comparison.target.ratio > 0 || !targets_only))
          text +=
              fmt::format("| {} | {} | {} | {} | {} | {} |\n", lab->name,
                          results.benchmark->describe(results.benchmark->size),
                          comparison.ratio ? significant(*comparison.ratio) + "×" : "not measured",
                          against_text(comparison.target), target_text(comparison), recording.card);
  }
  return text;
}

// A stage whose idea is about copies gains in the whole call alone.
std::string speed_up_cell(const bench::Row& row) {
  if (!row.speed_up) return "not measured";
  const auto [time, whole_call] = *row.speed_up;
  return time < lab::kLeastSpeedUp && whole_call > time && row.name != lab::kTuned
             ? fmt::format("{:.2f}×; whole call {:.2f}×", time, whole_call)
             : fmt::format("{:.2f}×", time);
}

std::string speed_ups_text(const Labs& labs) {
  std::string text =
      "| Lab | Benchmark | v1 | v2 | v3 | v4 | `tuned` |\n|---|---|--:|--:|--:|--:|--:|\n";
  for (const lab::Lab* lab : labs) {
    const Recording recording = load_recording(*lab);
    if (recording.benchmarks.empty()) continue;
    const bench::Results& headline = recording.benchmarks.front();
    text += fmt::format("| {} | {} |", lab->name, headline.benchmark->name);
    for (const bench::Row& row : headline.rows)
      if (row.role == bench::Role::stage && row.name != lab->stages.front().name)
        text += fmt::format(" {} |", speed_up_cell(row));
    text += '\n';
  }
  return text;
}

std::string race_cells(const std::optional<bench::Race>& race, const lab::Benchmark& benchmark) {
  if (!race) return "no size tried | |";
  return fmt::format("{} | {} | {}", benchmark.describe(race->size), duration(race->stage_seconds),
                     duration(race->reference_seconds));
}

std::string break_even_text(const Labs& labs) {
  std::string text =
      "| Lab | Loses at | GPU | Serial | Wins at | GPU | Serial |\n"
      "|---|---|--:|--:|---|--:|--:|\n";
  for (const lab::Lab* lab : labs) {
    const Recording recording = load_recording(*lab);
    for (const bench::Results& results : recording.benchmarks)
      if (const auto& found = results.break_even)
        text += fmt::format("| {} | {} | {} |\n", lab->name,
                            race_cells(found->largest_lost, *results.benchmark),
                            race_cells(found->smallest_won, *results.benchmark));
  }
  return text;
}

std::string counts_text(const Labs& labs) {
  using enum sim::Counter;
  std::string text =
      "| Lab | Stage | Launches | Load sectors | Store sectors | Shared load wavefronts | "
      "Shared store wavefronts |\n|---|---|--:|--:|--:|--:|--:|\n";
  for (const lab::Lab* lab : labs) {
    const Recording recording = load_recording(*lab);
    std::string label = lab->name;
    for (const bench::StageCounts& counts : recording.counts) {
      text += fmt::format("| {} | {} | {} |", std::exchange(label, ""), counts.stage,
                          counts.measured[launches]);
      for (const sim::Counter counter : {global_load_sectors, global_store_sectors,
                                         shared_load_wavefronts, shared_store_wavefronts})
        text += fmt::format(" {} / {} |", grouped(counts.simulated[counter]),
                            grouped(counts.measured[counter]));
      text += '\n';
    }
  }
  return text;
}

std::string card_text() {
  const profile::CardFile& card = profile::default_card();
  const sim::Rates rates{card.constants};
  std::string text = fmt::format(
      "**Measured** on an {}, at {} GHz. Bandwidths are for reading, by the whole card.\n\n"
      "| Memory | Size | Latency | Bandwidth |\n|---|---|--:|--:|\n",
      card.name, significant(rates.of("clock")));
  const auto add = [&](const char* name, const std::string& size, double cycles,
                       double per_second) {
    text += fmt::format("| {} | {} | {} cycles | {} |\n", name, size, grouped(std::lround(cycles)),
                        rate(per_second, "B"));
  };
  // Of loads of a word a lane, each of which takes so many cycles of a multiprocessor.
  const auto on_chip = [&](const char* cycles) {
    return 32 * 4 * rates.card.multiprocessors * rates.hertz / rates.of(cycles);
  };
  add("shared memory", fmt::format("up to {} KiB a multiprocessor", rates.of("shared_size")),
      rates.shared_latency, on_chip("shared_load_4_bytes"));
  add("L1", "the rest of the same on-chip memory", rates.l1_latency, on_chip("l1_load_4_bytes"));
  add("L2", fmt::format("{} MiB", rates.of("l2_size")), rates.l2_latency,
      rates.of("read_16_mib") * 1e9);
  add("DRAM", "tens of GB", rates.dram_latency, rates.of("dram_read") * 1e9);
  for (const std::string kind : {"pinned", "pageable"})
    text += fmt::format("| the host's, {} | | {} a copy | {} |\n", kind,
                        duration(rates.seconds(kind + "_upload_4_bytes")),
                        rate(rates.of(kind + "_upload") * 1e9, "B"));
  return text;
}

// A course's own labs stay out of the pages that all share, which therefore merge with our updates.
Labs on_course_map(const std::vector<lab::Lab>& labs) {
  const std::string map = io::read_text(toolchain::installation().root / "handouts/README.md");
  Labs linked;
  for (const lab::Lab& lab : labs)
    if (map.find(fmt::format("]({}.md)", lab.name)) != std::string::npos) linked.push_back(&lab);
  return linked;
}

std::string part_text(std::string_view what, const std::filesystem::path& page,
                      const std::vector<lab::Lab>& labs) {
  if (what == "benchmarks") return benchmarks_text(on_course_map(labs));
  if (what == "break-even") return break_even_text(on_course_map(labs));
  if (what == "speed-ups") return speed_ups_text(on_course_map(labs));
  if (what == "card") return card_text();
  if (what == "counts") return counts_text(on_course_map(labs));
  if (what == "comparisons" || what == "targets")
    return comparisons_text(on_course_map(labs), what == "targets");
  if (!what.starts_with("goal ") && !what.starts_with("measured "))
    throw InputError(fmt::format("{}: there is no generated part '{}'", page.string(), what));
  const lab::Lab& lab = lab::find_lab(labs, page.stem().string());
  const int stage = lab::find_stage(lab, what.substr(what.find(' ') + 1));
  return what.starts_with("goal") ? goal_text(lab, stage) : measured_text(lab, stage);
}

}  // namespace

std::vector<std::filesystem::path> pages_with_generated_parts() {
  const std::filesystem::path& root = toolchain::installation().root;
  std::vector<std::filesystem::path> pages{root / "README.md", root / "docs/benchmarks.md",
                                           root / "docs/counters.md"};
  for (const auto& entry : std::filesystem::directory_iterator(root / "handouts"))
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  return pages;
}

std::string regenerate(const std::filesystem::path& page, const std::vector<lab::Lab>& labs) {
  const std::string old_text = io::read_text(page);
  std::string text;
  bool in_part = false;
  for (const std::string_view line : io::split_lines(old_text)) {
    if (in_part && line.starts_with(kOpening)) break;
    if (line == kClosing) in_part = false;
    if (!in_part) text.append(line).push_back('\n');
    if (!line.starts_with(kOpening)) continue;
    in_part = true;
    const std::string_view what =
        line.substr(kOpening.size(), line.rfind(" -->") - kOpening.size());
    text += fmt::format("\n{}\n\n", io::trim(part_text(what, page, labs)));
  }
  if (in_part)
    throw InputError(fmt::format("{}: a generated part lacks its {}", page.string(), kClosing));
  return text;
}

}  // namespace warpbook::report
