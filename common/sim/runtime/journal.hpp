// How the driver and the simulator talk. Settings go in through the environment. What the
// simulator observes comes back in a file that grows after every runtime call, so that it outlives
// a program that crashes or is killed.
#pragma once

#include <tuple>

#include "sim/record.hpp"

namespace warpbook::sim {

namespace setting {
inline constexpr const char* kJournal = "WARPBOOK_SIM_JOURNAL";
inline constexpr const char* kSources = "WARPBOOK_SIM_SOURCE";  // These two have a path a line.
inline constexpr const char* kOwnHeaders = "WARPBOOK_SIM_OWN_HEADERS";
inline constexpr const char* kPtx = "WARPBOOK_SIM_PTX";
inline constexpr const char* kDebugPtx = "WARPBOOK_SIM_DEBUG_PTX";
inline constexpr const char* kFocus = "WARPBOOK_SIM_FOCUS";
inline constexpr const char* kSurvey = "WARPBOOK_SIM_SURVEY";
inline constexpr const char* kArchitecture = "WARPBOOK_SIM_ARCHITECTURE";
inline constexpr const char* kMultiprocessors = "WARPBOOK_SIM_MULTIPROCESSORS";
inline constexpr const char* kInstructionBudget = "WARPBOOK_SIM_BUDGET";

inline constexpr const char* kResources = "WARPBOOK_SIM_RESOURCES";  // A file, from `ptxas -v`.
inline constexpr const char* kConstants = "WARPBOOK_SIM_CONSTANTS";  // A card's names and values.
inline constexpr const char* kCardName = "WARPBOOK_SIM_CARD_NAME";
// 0 estimates only for a program that reads the time of events, 1 for any, and 2 from a sample.
inline constexpr const char* kEstimate = "WARPBOOK_SIM_ESTIMATE";
inline constexpr const char* kWholeCall = "WARPBOOK_SIM_WHOLE_CALL";
inline constexpr const char* kUploadsFlushCache = "WARPBOOK_SIM_UPLOADS_FLUSH_CACHE";
// For the server: what to preload into the program, and the processor time that each of them has.
inline constexpr const char* kPreload = "WARPBOOK_SIM_PRELOAD";
inline constexpr const char* kSeconds = "WARPBOOK_SIM_SECONDS";
inline constexpr const char* kTranscriptBytes = "WARPBOOK_SIM_TRANSCRIPT_BYTES";
// With these two files the server runs the kernels on a GPU.
inline constexpr const char* kMachineCode = "WARPBOOK_SIM_MACHINE_CODE";
inline constexpr const char* kTracingModule = "WARPBOOK_SIM_TRACING_MODULE";
inline constexpr std::string_view kPrefix = "WARPBOOK_SIM_";
}  // namespace setting

// The server's files have no names, by which the program could reach them. It gets them open.
namespace descriptor {
inline constexpr int kJournal = 3;
inline constexpr int kScript = 4;
inline constexpr int kTranscript = 5;
}  // namespace descriptor

std::string encode_focus(const Focus& focus);
Focus decode_focus(const char* text);

// The simulated process knows its host code only by address. It writes a host line as this file
// name and the number of a call stack, counted from 1, and the driver looks the line up.
inline constexpr std::string_view kHostStackFile = "<host stack>";

// Addresses in the executable file, the innermost call first.
using HostStack = std::vector<std::uint64_t>;

// What is new since the entry before. Counts add up, and lists join.
struct JournalEntry {
  std::vector<HostStack> stacks;
  Record record;
};

// Findings with the same identity tell of the same mistake at the same lines.
using FindingIdentity = std::tuple<FindingKind, std::string, std::vector<SourceLine>>;
FindingIdentity identity_of(const Finding& finding);

std::string encode(const JournalEntry& entry);

// Whether it tells of no more than one launch, copy or allocation. Only such an entry can be
// repeated, so a few bytes never stand for much. They are numbered from 1 in the journal's order.
bool is_repeatable(const JournalEntry& entry);
std::string encode_repeat(std::uint64_t number);

// All entries as one. A last entry that was cut short is left out.
JournalEntry decode_journal(std::string_view bytes);

}  // namespace warpbook::sim
