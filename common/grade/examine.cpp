#include "grade/examine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grade/pattern.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/fingerprint.hpp"
#include "lab/build.hpp"
#include "lab/check.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::grade {
namespace {

using lab::Status;

// A stage that misses its goal has to bring one of the goal's counts this far down from v0's.
constexpr double kMostShareOfGiven = 0.9;
constexpr std::size_t kMostFeedbackBytes = 8000;

// Going by counts, and not by text, a renamed or reformatted v0 is still v0.
bool improves_on_given(const lab::Verdict& verdict, std::uint64_t seed) {
  const lab::Lab& lab = *verdict.file.lab;
  const lab::Problem problem = lab::profile_problem(lab, seed);
  const std::filesystem::path folder = toolchain::installation().cache / "given" / lab.name;
  const lab::Outcome given =
      lab::simulate_stage(lab::built_program(given_stage(lab, folder)), problem);
  if (!given.answer) throw SystemError("the given stage does not run: " + given.failure);

  const sim::Record handed_in{.totals = verdict.profile_counts};
  const auto is_better = [&](const lab::Bound& bound) {
    const auto value = [&](const sim::Record& record) {
      return lab::measure(bound, problem, *given.answer, record).value;
    };
    // A verdict keeps only the counts, so a reading cannot be compared.
    return !bound.limit.is_floor && !bound.reading.of &&
           value(handed_in) < kMostShareOfGiven * value(given.record);
  };
  return std::ranges::any_of(verdict.file.stage().goal, is_better) ||
         std::ranges::any_of(verdict.file.stage().keeps, is_better);
}

std::vector<std::string> kinds_of_fault(const lab::Verdict& verdict) {
  std::set<std::string> kinds;
  for (const sim::Finding& finding : verdict.judgement.findings)
    kinds.emplace(name_of(finding.kind));
  if (verdict.status() == Status::goal_missed)
    for (const lab::Measurement& measurement : verdict.goal)
      if (!measurement.met) kinds.insert("goal: " + measurement.what);
  return {kinds.begin(), kinds.end()};
}

// "identifier "x" is undefined", of "v1_tree.cu(12): error: identifier "x" is undefined".
std::string first_build_error(const lab::Verdict& verdict) {
  constexpr std::size_t kMostBytes = 200;
  static const Pattern error("(error[^:]*: |undefined reference)(.*)$");
  if (verdict.status() != Status::build_failed) return "";
  const std::vector<std::string_view> lines = io::split_lines(verdict.judgement.message);
  for (const std::string_view line : lines)
    if (const auto parts = error.match(std::string(line.substr(0, 4 * kMostBytes))); !parts.empty())
      return parts[parts[1].starts_with("error") ? 2 : 0].substr(0, kMostBytes);
  return lines.empty() ? "" : std::string(lines[0].substr(0, kMostBytes));
}

std::string described(lab::Verdict verdict) {
  const lab::StageFile& file = verdict.file;
  if (verdict.status() == Status::not_started)
    return fmt::format("{} {}: not-started (this is the starter)\n", file.lab->name,
                       file.stage().name);
  verdict.judgement.output.clear();  // It may hold a verdict of its own.
  std::string text = report::describe(verdict, lab::stage_words(file));
  const std::string folder = file.source.parent_path().string() + '/';
  for (std::size_t at = 0; (at = text.find(folder, at)) != std::string::npos;)
    text.erase(at, folder.size());
  if (text.size() > kMostFeedbackBytes)
    text.replace(text.rfind('\n', kMostFeedbackBytes) + 1, std::string::npos, "  and more\n");
  return text;
}

// A wrong answer, a count or a finding can be made to spell out the input. None of those is here.
std::string outcome_of(const lab::Verdict& secret) {
  const lab::StageFile& file = secret.file;
  std::string which_case = secret.failed_case;
  if (!which_case.empty())
    which_case = ", first on " +
                 (lab::find_case(*file.lab, which_case).is_hidden ? "a hidden case" : which_case);
  std::string text = fmt::format("{} {}: {} on the secret cases{}\n", file.lab->name,
                                 file.stage().name, name_of(secret.status()), which_case);
  if (!secret.shortcut.empty()) text += fmt::format("  On one of them, {}\n", secret.shortcut);
  if (secret.is_right)
    for (const lab::Measurement& measurement : secret.goal)
      if (!measurement.met) text += fmt::format("  missed: {}\n", measurement.what);
  return text;
}

StageResult explained(const lab::Verdict& verdict, std::uint64_t seed) {
  StageResult result = assess(verdict, seed);
  result.feedback.insert(0, described(verdict));
  return result;
}

}  // namespace

void require_working_sandbox(const lab::Lab& lab, const Conditions& conditions) {
  const io::ScratchFolder scratch;
  lab::StageFile file = given_stage(lab, scratch.path());
  file.sandbox = conditions.sandbox_with(scratch);
  const lab::Verdict verdict =
      lab::check_stage(file, {.seed = conditions.seed, .only_case = lab.profile_case});
  if (verdict.status() != Status::passed)
    throw SystemError(fmt::format("{}'s own v0 does not pass on this machine: {}", lab.name,
                                  io::trim(report::describe(verdict.judgement))));
}

StageResult examine(lab::StageFile file, const Conditions& conditions) {
  const io::ScratchFolder cache;
  file.sandbox = conditions.sandbox_with(cache);
  const bool is_secret = conditions.seed != lab::kDefaultSeed || file.lab->has_hidden_cases();
  const lab::CheckOptions options{
      .seed = conditions.seed, .seed_is_secret = is_secret, .past_findings = true};
  lab::Verdict verdict = lab::check_stage(file, options);
  // Such a failure is the file's only if it comes again on a machine that is seen to work.
  if (verdict.may_be_the_machines) {
    require_working_sandbox(*file.lab, conditions);
    verdict = lab::check_stage(file, options);
  }

  const bool met_no_case = verdict.backends.empty();
  if (!is_secret || (met_no_case && !conditions.is_brief))
    return explained(verdict, conditions.seed);
  StageResult result = assess(verdict, conditions.seed);
  result.feedback.insert(0, outcome_of(verdict));
  if (!conditions.is_brief && !result.is_passed())
    result.feedback = feedback_from_both(
        result,
        explained(lab::check_stage(file, {.past_findings = true, .without_hidden_cases = true}),
                  lab::kDefaultSeed));
  return result;
}

std::string feedback_from_both(const StageResult& secret, const StageResult& open) {
  if (open.status == secret.status && open.is_right == secret.is_right &&
      open.is_attempt == secret.is_attempt)
    return open.feedback;
  return secret.feedback +
         "  To meet a fault that only other values bring out, try `./warpbook check` with --seed "
         "2,\n"
         "  --seed 3 and so on. On the public cases:\n" +
         report::indent(open.feedback, 4);
}

StageResult assess(const lab::Verdict& verdict, std::uint64_t seed) {
  StageResult result{.status = std::string(name_of(verdict.status())),
                     .is_right = verdict.is_right,
                     .findings = kinds_of_fault(verdict),
                     .failed_case = verdict.failed_case,
                     .build_error = first_build_error(verdict)};
  if (!verdict.shortcut.empty()) result.findings.emplace_back("shortcut");
  if (!verdict.is_right) return result;
  result.work = io::fingerprint(fmt::format("{}", fmt::join(verdict.profile_counts.values, " ")));
  if (!verdict.meets_floors)
    result.feedback += "  No points: a stage earns them only when its kernels do the work.\n";
  else if (std::ranges::all_of(verdict.goal, &lab::Measurement::met) ||
           improves_on_given(verdict, seed))
    result.is_attempt = true;
  else
    result.feedback += "  No points: on this stage's goal, it does no better than the given v0.\n";
  return result;
}

}  // namespace warpbook::grade
