// The text of `bench`.
#include <fmt/core.h>

#include "report/terminal.hpp"
#include "report/text.hpp"

namespace warpbook::report {
namespace {

std::vector<std::string> cells_of(const bench::Row& row, const lab::Benchmark& benchmark) {
  if (!row.is_measured) return {row.name, row.size_text, "not measured"};
  if (!row.has_time()) return {row.name, row.size_text, std::string(name_of(row.judgement.status))};
  return {row.name,
          row.size_text,
          duration(row.time.median),
          fmt::format("{:.0f}% of {}", 100 * (row.time.most - row.time.least) / row.time.median,
                      row.time.samples),
          rate(row.rate, benchmark.unit),
          row.role == bench::Role::ceiling ? "" : duration(row.whole_call.median),
          row.speed_up ? fmt::format("{:.2f}x", row.speed_up->time) : ""};
}

std::string describe(const bench::Comparison& comparison) {
  const std::string& stage = comparison.stage;
  const lab::Target& target = comparison.target;
  const std::string own = target.whole_call ? stage + " with its copies" : stage;
  if (!comparison.ratio) return fmt::format("{} was not compared with: {}\n", own, target.against);
  const std::string ratio =
      fmt::format("{} runs at {:.2f}x the rate of: {}", own, *comparison.ratio, target.against);
  if (target.ratio == 0) return ratio + '\n';
  return fmt::format("{} (target {}x, {})\n", ratio, target.ratio,
                     comparison.met() ? paint(Colour::green, "met") : paint(Colour::red, "missed"));
}

std::string describe(const bench::BreakEven& found, const lab::Benchmark& benchmark) {
  const auto line = [&](const char* outcome, const std::optional<bench::Race>& race) {
    if (!race) return fmt::format("  {} at no size tried\n", outcome);
    return fmt::format("  {} at {}: {} against {}\n", outcome, benchmark.describe(race->size),
                       duration(race->stage_seconds), duration(race->reference_seconds));
  };
  return fmt::format("{} with its copies, against the {}:\n{}{}", found.stage,
                     lab::kSerialReference, line("loses", found.largest_lost),
                     line("wins", found.smallest_won));
}

}  // namespace

std::string describe(const bench::Results& results) {
  const lab::Benchmark& benchmark = *results.benchmark;
  std::vector<std::vector<std::string>> rows{
      {"", "size", clock_name(benchmark), "spread", "rate", "with copies", "speed-up"}};
  std::string failures;
  for (const bench::Row& row : unfolded(results.rows)) {
    rows.push_back(cells_of(row, benchmark));
    if (const std::string why = describe(row.judgement); !why.empty())
      failures += fmt::format("{}:\n{}", row.name, indent(why, 2));
  }
  std::string notes =
      results.was_shrunk ? "The sizes were reduced, since the card ran out of memory.\n" : "";
  for (const bench::Comparison& comparison : results.comparisons) notes += describe(comparison);
  if (results.break_even) notes += describe(*results.break_even, benchmark);
  return paint(Colour::bold, fmt::format("{} {}", results.lab->name, benchmark.name)) + '\n' +
         columns("llrrrrr", rows) + indent(notes + failures, 2);
}

std::string describe_recorded(const Recording& recording, const std::vector<std::string>& stages) {
  if (recording.card.empty()) return "Times of the solutions on a GPU: not measured.\n";
  std::string text =
      paint(Colour::bold, fmt::format("Recorded for the solutions on an {} (not measured here)",
                                      recording.card)) +
      '\n';
  for (const bench::Results& results : recording.benchmarks)
    text += describe(bench::Results{results.lab, results.benchmark, rows_about(results, stages)});
  return text;
}

}  // namespace warpbook::report
