#include "lab/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "io/fingerprint.hpp"
#include "io/parallel.hpp"
#include "lab/build.hpp"
#include "lab/scorecard.hpp"
#include "lab/shortcuts.hpp"

namespace warpbook::lab {
namespace {

bool same_report(const sim::Finding& a, const sim::Finding& b) {
  return a.kind == b.kind &&
         std::ranges::equal(a.sites, b.sites, {}, &sim::Site::where, &sim::Site::where);
}

struct Trial {
  Outcome outcome;
  std::optional<Shortcut> shortcut;
};

// Each step returns whether the check may go on, and otherwise has left the reason in the verdict.
class StageCheck {
 public:
  StageCheck(const StageFile& file, const CheckOptions& options)
      : file_(file), lab_(*file.lab), options_(options), scorecard_(file) {
    for (const Case& each : lab_.cases)
      if (is_due(each)) cases_.push_back(&each);
    verdict_ = {.file = file, .cases = cases_.size()};
    if (!options.seed_is_secret) verdict_.seed = options.seed;
  }

  Verdict run() && {
    verdict_.is_right = simulate(toolchain::kBaselineArchitecture) &&
                        (!has_modern_branch_ || simulate(toolchain::kModernArchitecture)) &&
                        (!options_.gpu || run_on(*options_.gpu));
    conclude();
    if (verdict_.judgement.output.empty()) verdict_.judgement.output = printed_;
    if (options_.card && verdict_.is_right) {
      announce("estimating its time");
      verdict_.standing = standing_of(file_, *options_.card);
    }
    return std::move(verdict_);
  }

 private:
  bool is_due(const Case& each) const {
    // A case that stands in for another is measured against that one.
    if (options_.only_case) {
      const Case& only = find_case(lab_, *options_.only_case);
      return &each == &only || each.name == only.stands_for;
    }
    if (each.role != Case::Role::plain)
      return each.role == Case::Role::resized && scorecard_.has_bounds_on(each.stands_for);
    return each.first_stage <= file_.index && !(each.is_hidden && options_.without_hidden_cases);
  }

  void announce(std::string_view step) const {
    options_.announce(fmt::format("{} {}: {}", lab_.name, file_.stage_name(), step));
  }

  std::optional<toolchain::Program> build(const BuildTarget& target) {
    announce("compiling");
    const BuiltStage built = build_stage(file_, target);
    if (problems_.empty()) verdict_.source_fingerprint = io::fingerprint(built.source);
    if (!built) {
      verdict_.judgement = built.judgement;
      verdict_.may_be_the_machines = built.may_be_the_machines;
      return std::nullopt;
    }
    has_modern_branch_ = built.source.find("__CUDA_ARCH__") != std::string::npos;
    if (verdict_.compiler_warnings.empty()) verdict_.compiler_warnings = built.warnings;
    while (problems_.size() < cases_.size())
      problems_.push_back(make_problem(*cases_[problems_.size()], options_.seed));
    return built.program;
  }

  bool accept(std::size_t index, const Outcome& outcome) {
    for (const sim::Finding& warning : outcome.record.warnings)
      if (std::ranges::none_of(verdict_.warnings, [&](const sim::Finding& seen) {
            return same_report(seen, warning);
          }))
        verdict_.warnings.push_back(warning);
    const Judgement judgement = judge(file_, problems_[index], outcome);
    // Unless a case that fails prints, the profile case is shown, or else the last that does.
    if (judgement.status == Status::passed && !judgement.output.empty() &&
        verdict_.failed_case.empty() &&
        (printed_.empty() || verdict_.printing_case != lab_.profile_case)) {
      printed_ = judgement.output;
      verdict_.printing_case = cases_[index]->name;
    }
    if (judgement.status == Status::passed) return true;
    const bool goes_on =
        options_.past_findings && judgement.status == Status::unsafe && judgement.message.empty();
    if (verdict_.failed_case.empty() || !goes_on) {
      verdict_.judgement = judgement;
      verdict_.failed_case = cases_[index]->name;
      if (!judgement.output.empty()) verdict_.printing_case = verdict_.failed_case;
    }
    verdict_.may_be_the_machines =
        !outcome.answer && judgement.status == Status::wrong_result && !outcome.used_up_its_time;
    return goes_on;
  }

  bool simulate(int architecture) {
    const std::optional<toolchain::Program> program = build({.architecture = architecture});
    if (!program) return false;
    const bool is_baseline = architecture == toolchain::kBaselineArchitecture;
    verdict_.backends.push_back(is_baseline ? "sim"
                                            : fmt::format("sim (compute_{})", architecture));
    if (!simulate_from(0, *program, is_baseline)) return false;
    if (!is_baseline || shortcut_) return true;
    scorecard_.add_width(*program);
    return options_.only_case || give_second_chances(*program);
  }

  // The cases run side by side and are judged in order, so the verdict is that of a serial check.
  bool simulate_from(std::size_t first, const toolchain::Program& program, bool is_baseline) {
    std::vector<Trial> trials(cases_.size() - first);
    const auto run_case = [&](std::size_t i, const std::atomic<bool>& stopped) {
      trials[i] = try_case(first + i, program, stopped);
    };
    const auto judge_case = [&](std::size_t i) {
      const Case& each = *cases_[first + i];
      announce(fmt::format("case {} of {}", first + i + 1, cases_.size()));
      Trial trial = std::move(trials[i]);
      if (trial.shortcut && !shortcut_) shortcut_ = {each.name, *trial.shortcut};
      is_refused_ = shortcut_.has_value();
      if (!accept(first + i, trial.outcome)) return false;
      if (!is_baseline) return true;
      if (each.name == lab_.profile_case) verdict_.profile_counts = trial.outcome.record.totals;
      scorecard_.add(each, problems_[first + i], std::move(trial.outcome));
      return true;
    };
    return io::parallel_in_order(trials.size(), run_case, judge_case, options_.threads);
  }

  Trial try_case(std::size_t index, const toolchain::Program& program,
                 const std::atomic<bool>& stopped) const {
    const Case& each = *cases_[index];
    const bool has_bounds = each.name == lab_.profile_case || each.role != Case::Role::plain ||
                            scorecard_.has_bounds_on(each.name);
    const sim::Script script;
    const profile::SimulationOptions options{
        .script = &script,
        .time_limit = kCaseTimeLimit,
        .counts_by_line = has_bounds,
        .access = {.memory_bytes = kCaseMemoryLimit, .is_cancelled = &stopped},
        .command = {debug_command(options_.stage_words(file_), each, program)}};
    Trial trial{simulate_stage(program, problems_[index], options)};
    trial.shortcut = library_call_in(trial.outcome.record);
    // The given stage may move data as wastefully as it likes, and is seldom changed.
    const bool is_given = file_.index == 0;
    const bool is_traced = !is_given || (has_bounds && is_whole(trial.outcome.transcript));
    if (is_traced && !trial.shortcut && !is_refused_ && trial.outcome.answer &&
        !lab_.check(problems_[index], *trial.outcome.answer).mistake) {
      const RightRun run{lab_, program, problems_[index], trial.outcome, options};
      Random random(Random(options_.seed, "twins of " + each.name).bits());
      trial.shortcut = work_on_the_input(run, each, random);
      if (!trial.shortcut && has_bounds) trial.shortcut = work_on_a_download(run, random);
      if (!trial.shortcut && has_bounds) trial.shortcut = rearranging_by_the_host(run, random);
      if (!trial.shortcut && has_bounds) trial.shortcut = converting_by_the_host(run, random);
    }
    trial.outcome.transcript.clear();
    return trial;
  }

  bool give_second_chances(const toolchain::Program& program) {
    const std::size_t first = cases_.size();
    for (const Case& each : lab_.cases) {
      if (each.role != Case::Role::large || !scorecard_.has_missed_on(each.stands_for)) continue;
      Problem problem = make_problem(each, options_.seed);
      if (!scorecard_.is_thinner(each, problem, program)) continue;
      cases_.push_back(&each);
      problems_.push_back(std::move(problem));
    }
    verdict_.cases = cases_.size();
    return simulate_from(first, program, true);
  }

  bool run_on(const profile::Gpu& gpu) {
    const auto program = build({gpu});
    if (!program) return false;
    verdict_.backends.push_back(fmt::format("gpu ({})", gpu.name));
    const std::vector<Outcome> outcomes =
        run_on_gpu(*program, problems_, kCaseMemoryLimit, kCaseTimeLimit);
    for (std::size_t i = 0; i < outcomes.size(); ++i)
      if (!accept(i, outcomes[i])) return false;
    return !options_.sanitize || sanitize(*program);
  }

  bool sanitize(const toolchain::Program& program) {
    announce("compute-sanitizer");
    verdict_.backends.emplace_back("compute-sanitizer");
    const std::optional<std::string> complaint = sanitize_on_gpu(program, problems_);
    if (complaint) verdict_.judgement = {.status = Status::unsafe, .message = *complaint};
    return !complaint;
  }

  // A library's kernel that the simulator cannot run is still a shortcut.
  void conclude() {
    verdict_.goal = scorecard_.measurements();
    verdict_.meets_floors =
        !shortcut_ && std::ranges::none_of(verdict_.goal, [](const Measurement& each) {
          return each.kind == Measurement::Kind::floor && !each.met;
        });
    const Status status = verdict_.status();
    if (shortcut_) verdict_.shortcut = shortcut_->second.reason;
    if (shortcut_ && (status == Status::passed || status == Status::unsupported)) {
      const auto& [name, shortcut] = *shortcut_;
      verdict_.judgement = {.status = Status::goal_missed,
                            .message = fmt::format("On the case {}, {}", name, shortcut.reason)};
      if (shortcut.line && shortcut.line->line > 0)
        verdict_.judgement.message += fmt::format("\nSee line {}.", shortcut.line->line);
    } else if (status == Status::passed && !std::ranges::all_of(verdict_.goal, &Measurement::met)) {
      verdict_.judgement = {.status = Status::goal_missed};
    }
  }

  const StageFile& file_;
  const Lab& lab_;
  const CheckOptions& options_;
  std::vector<const Case*> cases_;
  std::vector<Problem> problems_;  // Made once the stage has compiled.
  bool has_modern_branch_ = false;
  std::string printed_;
  Scorecard scorecard_;
  std::optional<std::pair<std::string, Shortcut>> shortcut_;  // The first, with its case.
  std::atomic<bool> is_refused_ = false;  // There is one, so later cases need not look.
  Verdict verdict_;
};

}  // namespace

std::string debug_command(const std::string& stage_words, const Case& on_case,
                          const toolchain::Program& program) {
  const bool is_baseline = program.architecture == toolchain::kBaselineArchitecture;
  return fmt::format("./warpbook debug {} --case {}{}", stage_words, on_case.name,
                     is_baseline ? "" : fmt::format(" --arch {}", program.architecture));
}

Verdict check_stage(const StageFile& file, const CheckOptions& options) {
  return StageCheck(file, options).run();
}

}  // namespace warpbook::lab
