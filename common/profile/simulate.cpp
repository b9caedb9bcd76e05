#include "profile/simulate.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>

#include <cstdlib>
#include <map>
#include <set>
#include <utility>

#include "io/descriptor.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "profile/host_lines.hpp"
#include "sim/runtime/journal.hpp"
#include "toolchain/installation.hpp"

namespace warpbook::profile {
namespace {

namespace fs = std::filesystem;

// LD_PRELOAD cannot hold a path with a space, so it names a link in the scratch folder.
fs::path link_to(const fs::path& simulator, const io::ScratchFolder& scratch) {
  if (!fs::exists(simulator))
    throw SystemError(fmt::format("the simulator is not built: {}", simulator.string()));
  fs::path link = scratch / "simulator.so";
  fs::create_symlink(simulator, link);
  return link;
}

std::string preload_list(const fs::path& link) {
#ifdef __SANITIZE_ADDRESS__
  // A sanitized simulator needs the sanitizer's library loaded first. That library defines malloc.
  Dl_info sanitizer{};
  dladdr(dlsym(RTLD_DEFAULT, "malloc"), &sanitizer);
  const char* others = sanitizer.dli_fname;
#else
  const char* others = std::getenv("LD_PRELOAD");
#endif
  return others != nullptr ? fmt::format("{}:{}", others, link.string()) : link.string();
}

// A sample has the registers that it would have on the card, and not those of its own architecture.
fs::path resources_for(const toolchain::Program& program, const SimulationOptions& options,
                       const io::ScratchFolder& scratch) {
  const int architecture = options.card->rates().card.architecture;
  if (options.estimating != Estimating::from_sample || architecture <= program.architecture)
    return program.resources;
  const std::optional<std::string> resources = toolchain::resources_on(program, architecture);
  if (!resources) return program.resources;
  io::write_file(scratch / "resources", *resources);
  return scratch / "resources";
}

// A program that is simulated inside its own process opens its journal by name.
io::Descriptor open_journal(const SimulationOptions& options, const io::ScratchFolder& scratch) {
  if (options.script != nullptr) return io::memory_file();
  io::write_file(scratch / "journal", "");
  return io::Descriptor(open((scratch / "journal").c_str(), O_RDWR | O_CLOEXEC));
}

std::string one_a_line(const std::vector<fs::path>& paths) {
  std::string text;
  for (const fs::path& path : paths) text += path.string() + '\n';
  return text;
}

// `files` are the journal and, for the server, the others of sim::descriptor.
io::Completion run_preloaded(const toolchain::Program& program, const SimulationOptions& options,
                             const io::ScratchFolder& scratch, const std::vector<int>& files) {
  const toolchain::Installation& installed = toolchain::installation();
  const bool is_apart = options.script != nullptr;
  const fs::path simulator = link_to(is_apart ? installed.client : installed.simulator, scratch);
  const fs::path resources = resources_for(program, options, scratch);
  io::Command command{
      .arguments = options.arguments,
      .environment = {{is_apart ? sim::setting::kPreload : "LD_PRELOAD", preload_list(simulator)},
                      {sim::setting::kSources, one_a_line(program.sources)},
                      {sim::setting::kOwnHeaders, one_a_line(program.own_headers)},
                      {sim::setting::kDebugPtx, program.debug_ptx},
                      {sim::setting::kPtx, program.ptx},
                      {sim::setting::kResources, resources},
                      {sim::setting::kConstants, options.card->constants_text()},
                      {sim::setting::kCardName, options.card->name},
                      {sim::setting::kEstimate,
                       std::to_string(static_cast<int>(options.estimating))},
                      {sim::setting::kUploadsFlushCache, options.uploads_flush_cache ? "1" : "0"},
                      {sim::setting::kWholeCall, options.estimates_whole_call ? "1" : "0"},
                      {sim::setting::kArchitecture, std::to_string(program.architecture)}},
      .time_limit = options.time_limit,
      .capture = options.capture_output};
  command.arguments.insert(command.arguments.begin(), program.executable);
  if (options.multiprocessors)
    command.environment[sim::setting::kMultiprocessors] = std::to_string(*options.multiprocessors);
  if (options.instruction_budget)
    command.environment[sim::setting::kInstructionBudget] =
        std::to_string(*options.instruction_budget);

  if (options.focus) command.environment[sim::setting::kFocus] = sim::encode_focus(*options.focus);
  if (options.takes_survey) command.environment[sim::setting::kSurvey] = "1";

  toolchain::Access access = options.access;
  access.occupant = toolchain::Occupant::simulated_stage;
  access.readable.insert(access.readable.end(), {program.executable, program.ptx, program.debug_ptx,
                                                 resources, simulator});
  access.journal = files.front();
  if (is_apart) {
    prctl(PR_SET_DUMPABLE, 0);  // Or the program could open those files through /proc.
    command.arguments.insert(command.arguments.begin(), installed.server);
    command.passed_descriptors = files;
    if (options.time_limit)
      command.environment[sim::setting::kSeconds] = std::to_string(options.time_limit->count());
    command.environment[sim::setting::kTranscriptBytes] =
        std::to_string(options.most_transcript_bytes);
    access.readable.push_back(installed.server);
    if (const RealCardFiles* card = options.real_card) {
      command.environment[sim::setting::kMachineCode] = card->machine_code;
      command.environment[sim::setting::kTracingModule] = card->tracing_module;
      access.readable.insert(access.readable.end(), {card->machine_code, card->tracing_module});
      access.occupant = toolchain::Occupant::stage_on_gpu;
    }
  } else {
    command.environment[sim::setting::kJournal] = scratch / "journal";
    access.writable.push_back(scratch / "journal");
  }
  return toolchain::run_in(program.sandbox, access, command);
}

// Reports quote the lines that a record names, so a confined program may name only its own.
void name_lines(sim::Record& record, const toolchain::Program& program,
                const std::vector<sim::SourceLine>& host_lines) {
  const auto name = [&](sim::SourceLine& where) {
    if (where.file == sim::kHostStackFile)
      where = where.line > 0 && where.line <= std::ssize(host_lines) ? host_lines[where.line - 1]
                                                                     : sim::SourceLine{};
    if (program.sandbox && where.file != program.source) where = {};
  };
  const auto name_sites = [&](sim::Finding& finding) {
    for (sim::Site& site : finding.sites) name(site.where);
    // A library may have allocated a buffer.
    if (finding.sites.size() > 1 && finding.sites.back().where.line == 0) finding.sites.pop_back();
  };
  for (sim::Finding& finding : record.findings) name_sites(finding);
  for (sim::Finding& warning : record.warnings) name_sites(warning);
  if (record.unsupported) name_sites(*record.unsupported);
  if (record.library_call) name_sites(*record.library_call);
  for (sim::LineProfile& line : record.lines) name(line.where);
  for (sim::Operation& operation : record.timeline.items) name(operation.where);
  if (!record.estimate) return;
  for (sim::LineTime& line : record.estimate->lines) name(line.where);
  for (sim::Span& span : record.estimate->timeline) name(span.where);
  for (sim::Advice& advice : record.estimate->advice)
    for (sim::Site& site : advice.sites) name(site.where);
}

void one_entry_a_line(sim::Estimate& estimate) {
  std::map<sim::SourceLine, double> by_line;
  for (const sim::LineTime& line : std::exchange(estimate.lines, {}))
    by_line[line.where] += line.seconds;
  for (const auto& [where, seconds] : by_line) estimate.lines.push_back({where, seconds});
  std::ranges::stable_sort(estimate.lines, std::greater{}, &sim::LineTime::seconds);
  for (sim::Advice& advice : estimate.advice) {
    std::set<sim::SourceLine> seen;
    std::erase_if(advice.sites,
                  [&](const sim::Site& site) { return !seen.insert(site.where).second; });
  }
}

void add_commands(std::vector<sim::Finding>& findings, const std::array<std::string, 2>& around) {
  const auto text = [](const sim::Position& at) {
    if (at[2] != 0) return fmt::format("{},{},{}", at[0], at[1], at[2]);
    return at[1] != 0 ? fmt::format("{},{}", at[0], at[1]) : std::to_string(at[0]);
  };
  for (sim::Finding& finding : findings)
    if (std::optional<sim::Moment>& moment = finding.moment; moment && !around[0].empty())
      moment->command =
          fmt::format("{} --launch {} --block {} --thread {}{}{}", around[0], moment->launch,
                      text(moment->block), text(moment->thread),
                      moment->step != 0 ? fmt::format(" --step {}", moment->step) : "", around[1]);
}

// Many call stacks lead to one line, as when the compiler unrolls a loop.
void drop_repeats(std::vector<sim::Finding>& findings) {
  std::set<sim::FindingIdentity> seen;
  std::erase_if(findings, [&](const sim::Finding& finding) {
    return !seen.insert(identity_of(finding)).second;
  });
}

std::vector<sim::LineProfile> one_profile_a_line(const std::vector<sim::LineProfile>& parts) {
  std::map<sim::SourceLine, sim::LineProfile> by_line;
  for (const sim::LineProfile& part : parts) {
    sim::LineProfile& line = by_line[part.where];
    line.where = part.where;
    line.counters += part.counters;
    line.samples.insert(line.samples.end(), part.samples.begin(), part.samples.end());
    line.survey.insert(line.survey.end(), part.survey.begin(), part.survey.end());
  }
  std::vector<sim::LineProfile> lines;
  lines.reserve(by_line.size());
  for (auto& [where, line] : by_line) lines.push_back(std::move(line));
  return lines;
}

// Some warnings depend on how the program ended. One that stops early has had no chance to free
// its memory. And to download unset bytes is harmless until the host relies on them, which shows
// only when the program fails for no other known reason. So it is with asking for a second GPU.
void judge_by_outcome(sim::Record& record, const io::Completion& completion) {
  if (completion.succeeded()) return;
  std::erase_if(record.warnings,
                [](const sim::Finding& f) { return f.kind == sim::FindingKind::leak; });
  const auto lack =
      std::ranges::find(record.warnings, sim::FindingKind::unsupported, &sim::Finding::kind);
  if (lack != record.warnings.end() && !record.unsupported) {
    record.unsupported = *lack;
    record.warnings.erase(lack);
  }
  if (!record.findings.empty() || record.unsupported) return;
  std::erase_if(record.warnings, [&](const sim::Finding& warning) {
    if (warning.kind != sim::FindingKind::unset_download) return false;
    record.findings.emplace_back(warning).kind = sim::FindingKind::uninitialized;
    return true;
  });
}

}  // namespace

Simulation simulate(const toolchain::Program& program, const SimulationOptions& options) {
  const io::ScratchFolder scratch;
  const io::Descriptor journal_file = open_journal(options, scratch);
  const io::Descriptor script = io::memory_file(options.script ? encode(*options.script) : "");
  const io::Descriptor transcript = io::memory_file();
  Simulation simulation{
      .completion = run_preloaded(program, options, scratch,
                                  {journal_file.number(), script.number(), transcript.number()})};
  simulation.transcript = sim::decode_transcript(io::read_all(transcript.number()));

  // A runaway's journal says the same over and over.
  constexpr off_t kRunawayBytes = 1 << 20;
  if (simulation.completion.exceeded_bytes > 0 &&
      lseek(journal_file.number(), 0, SEEK_END) > kRunawayBytes)
    std::ignore = ftruncate(journal_file.number(), kRunawayBytes);
  sim::JournalEntry journal = sim::decode_journal(io::read_all(journal_file.number()));
  simulation.stacks = std::move(journal.stacks);
  sim::Record& record = simulation.record = std::move(journal.record);
  // What follows from a sample's wrong data is no mistake of the program's.
  if (options.estimating == Estimating::from_sample) {
    std::erase_if(record.findings, [](const sim::Finding& finding) {
      return finding.kind != sim::FindingKind::bad_launch;
    });
    record.warnings.clear();
  }
  if (!options.counts_by_line && record.findings.empty() && record.warnings.empty() &&
      !record.unsupported && !record.library_call) {
    record.lines.clear();
    record.timeline.clear();
    return simulation;
  }
  name_lines(record, program, find_host_lines(program, simulation.stacks));
  for (std::vector<sim::Finding>* findings : {&record.findings, &record.warnings}) {
    drop_repeats(*findings);
    add_commands(*findings, options.command);
  }
  record.lines = one_profile_a_line(record.lines);
  if (record.estimate) one_entry_a_line(*record.estimate);
  judge_by_outcome(record, simulation.completion);
  return simulation;
}

}  // namespace warpbook::profile
