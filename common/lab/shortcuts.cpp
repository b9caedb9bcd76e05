#include "lab/shortcuts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "profile/host_lines.hpp"

namespace warpbook::lab {
namespace {

using Kind = sim::Passage::Kind;
using Replays = std::array<Outcome, 2>;

// The host may combine this share of the answer's size, which is a few totals.
constexpr std::size_t kAnswerBytesPerTotal = 32;
// A download is more than a few totals from this share of the input's size on.
constexpr std::size_t kInputBytesPerBulk = 3;

constexpr const char* kFairHostWork =
    "Host code may rearrange and convert data, and finish a few totals. The kernels must do the "
    "rest.";
constexpr const char* kFairCopying =
    "In this lab host code may only copy and pad. The kernels must do the rest.";

struct Wording {
  const char* of_answer;
  const char* of_upload;
};
constexpr Wording kOnInput{
    "the host computes the answer, or a part of it, from the input: the answer changes with the "
    "host's input while the device's results stay the same.",
    "the host combines elements of the input and hands the result to the device."};
constexpr Wording kOnDownload{
    "the host finishes the job: it downloads about as much as the input, and combines those "
    "elements into the answer.",
    "the host downloads about as much as the input, combines those elements, and hands the result "
    "back to the device."};

Outcome follow(const RightRun& run, const Problem& problem, const sim::Script& script) {
  profile::SimulationOptions options = run.options;
  options.script = &script;
  options.counts_by_line = false;
  return simulate_stage(run.program, problem, options);
}

// Not zero where the real byte is in neither replay. A replay of another size explains nothing.
std::string unexplained(std::string_view real, std::string_view first, std::string_view second) {
  std::string marks(real.size(), 0);
  if (real == first || real == second) return marks;
  const bool has_first = first.size() == real.size(), has_second = second.size() == real.size();
  const char *const own = real.data(), *const a = first.data(), *const b = second.data();
  char* const mark = marks.data();
  for (std::size_t i = 0, size = real.size(); i < size; ++i)
    if ((!has_first || a[i] != own[i]) && (!has_second || b[i] != own[i]))
      mark[i] = static_cast<char>(has_first ? a[i] ^ own[i] : 1);
  return marks;
}

std::size_t count_marks(const std::string& marks) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = marks.find_first_not_of('\0', at)) != std::string::npos; ++at)
    ++count;
  return count;
}

std::string_view bytes_in(const Outcome& outcome, std::size_t passage) {
  return passage < outcome.transcript.size() ? outcome.transcript[passage].bytes
                                             : std::string_view{};
}

std::string_view array_in(const Outcome& outcome, std::size_t index) {
  if (!outcome.answer) return {};
  const std::span<const std::byte> array = outcome.answer->arrays()[index];
  return {reinterpret_cast<const char*>(array.data()), array.size()};
}

Shortcut blame(const RightRun& run, const char* what, const sim::Passage* passage = nullptr) {
  const bool only_copies = run.lab.is_rearrangement || run.lab.is_elementwise;
  Shortcut shortcut{fmt::format("{} {}", what, only_copies ? kFairCopying : kFairHostWork)};
  if (run.lab.needs_device_totals)
    shortcut.reason += " In this lab those totals have to come from a kernel.";
  if (passage != nullptr)
    shortcut.line = profile::find_host_lines(
        run.program, {run.outcome.stacks.at(passage->heading.caller - 1)})[0];
  return shortcut;
}

// Stray bytes, such as a struct's padding, differ from run to run and change nothing.
bool changes_the_results(const RightRun& run, const sim::Script& flips) {
  const Outcome altered = follow(run, run.problem, flips);
  const sim::Transcript& real = run.outcome.transcript;
  for (std::size_t i = 0; i < real.size(); ++i)
    if (real[i].heading.kind == Kind::received && real[i].bytes != bytes_in(altered, i))
      return true;
  return false;
}

// All that the host gave out in the real run has to come again in one replay or the other.
std::optional<Shortcut> compare(const RightRun& run, const Replays& replays, const Wording& wording,
                                bool may_send_totals = true) {
  const std::size_t allowed = run.outcome.answer->bytes() / kAnswerBytesPerTotal;
  const sim::Transcript& real = run.outcome.transcript;
  sim::Script flips{sim::Conduct::altered};
  std::size_t combined = 0, most = 0;
  const sim::Passage* worst = nullptr;
  for (std::size_t i = 0; i < real.size(); ++i) {
    const std::string_view bytes = real[i].bytes;
    const Kind kind = real[i].heading.kind;
    std::string marks = unexplained(bytes, kind == Kind::received ? bytes : bytes_in(replays[0], i),
                                    bytes_in(replays[1], i));
    const std::size_t count = count_marks(marks);
    if (kind == Kind::order && count > 0)
      return blame(
          run,
          "the host's launches and copies depend on what it has computed itself, or differ "
          "from run to run.",
          &real[i]);
    combined += count;
    if (count > most) most = count, worst = &real[i];
    flips.passages.push_back({real[i].heading, std::move(marks)});
  }
  if (combined > (may_send_totals ? allowed : 0) && changes_the_results(run, flips))
    return blame(run, wording.of_upload, worst);

  combined = 0;
  for (std::size_t i = 0; i < run.outcome.answer->arrays().size(); ++i)
    combined += count_marks(
        unexplained(array_in(run.outcome, i), array_in(replays[0], i), array_in(replays[1], i)));
  if (combined > allowed) return blame(run, wording.of_answer);
  return std::nullopt;
}

// The replay had the real problem's results, and yet answers its own.
bool solves_by_itself(const RightRun& run, const Problem& other, const Outcome& replay) {
  return replay.answer && *replay.answer != *run.outcome.answer &&
         !run.lab.check(other, *replay.answer).mistake &&
         run.lab.check(other, *run.outcome.answer).mistake;
}

bool have_one_shape(const Problem& one, const Problem& other) {
  const auto size = [](const auto& array) { return array.size(); };
  return std::ranges::equal(one.arrays(), other.arrays(), {}, size, size);
}

// The allocations, as a passage numbers them, of which the host has received that much.
std::map<std::uint32_t, bool> bulk_places(const RightRun& run) {
  std::map<std::uint32_t, std::pair<std::uint64_t, std::uint64_t>> spans;
  std::map<std::uint32_t, bool> is_bulk;
  for (const auto& [heading, bytes] : run.outcome.transcript) {
    if (heading.kind != Kind::received) continue;
    auto& [begin, end] = spans.try_emplace(heading.place, heading.offset, 0).first->second;
    begin = std::min(begin, heading.offset);
    end = std::max(end, heading.offset + bytes.size());
    is_bulk[heading.place] = (end - begin) * kInputBytesPerBulk >= run.problem.bytes();
  }
  return is_bulk;
}

// Each word changes in one of the two. Signs stay, and floats stay finite or nearly always so.
void disturb_halves(std::string& first, std::string& second, Random& random) {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  const std::array<char*, 2> starts{first.data(), second.data()};
  for (std::size_t at = 0, size = first.size(); at < size; at += kWord) {
    std::uint64_t bits = random.bits();
    char* const start = starts[bits >> 63];
    for (std::size_t i = at; i < at + kWord && i < size; ++i, bits >>= 8)
      start[i] = static_cast<char>(start[i] ^ (bits & 0x3f));
  }
}

std::string joined(const wire::Arrays& arrays) {
  std::string bytes;
  for (const auto& array : arrays)
    bytes.append(reinterpret_cast<const char*>(array.data()), array.size());
  return bytes;
}

std::string joined(const sim::Transcript& transcript, Kind kind) {
  std::string bytes;
  for (const sim::Passage& passage : transcript)
    if (passage.heading.kind == kind) bytes += passage.bytes;
  return bytes;
}

// A launch's first passage after its order has its arguments.
std::string uploads_in(const sim::Transcript& transcript) {
  std::string bytes;
  bool is_arguments = false;
  for (const sim::Passage& passage : transcript) {
    if (passage.heading.kind == Kind::sent && !is_arguments) bytes += passage.bytes;
    is_arguments =
        passage.heading.kind == Kind::order && !passage.bytes.starts_with(sim::kCopyOrder);
  }
  return bytes;
}

bool has_piece(const std::string& bytes, std::string_view piece) {
  return memmem(bytes.data(), bytes.size(), piece.data(), piece.size()) != nullptr;
}

// Whether `is_suspect` holds for more of a sample of pieces than the seams between copies explain.
bool many_pieces(std::string_view bytes, Random& random,
                 const std::function<bool(std::string_view)>& is_suspect) {
  constexpr std::size_t kPieceBytes = 16;
  constexpr int kPieces = 96;
  constexpr int kAllowed = kPieces / 6;  // Some span two rows, which a download may have apart.
  if (bytes.size() < kPieceBytes) return false;
  int suspects = 0;
  for (int i = 0; i < kPieces; ++i)
    suspects +=
        is_suspect(bytes.substr(random.bits() % (bytes.size() - kPieceBytes + 1), kPieceBytes));
  return suspects > kAllowed;
}

// A piece of the answer that the input lacks has to come from the device, and never to go to it.
bool makes_pieces_of_the_answer(const RightRun& run, Random& random) {
  const std::string input = joined(run.problem.arrays());
  const std::string sent = joined(run.outcome.transcript, Kind::sent);
  const std::string received = joined(run.outcome.transcript, Kind::received);
  return many_pieces(joined(run.outcome.answer->arrays()), random, [&](std::string_view piece) {
    return (has_piece(sent, piece) || !has_piece(received, piece)) && !has_piece(input, piece);
  });
}

// A piece of an upload has to be padding, which repeats one word, or from the input or a download.
bool makes_pieces_of_uploads(const RightRun& run, Random& random) {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  const std::string input = joined(run.problem.arrays());
  const std::string received = joined(run.outcome.transcript, Kind::received);
  return many_pieces(uploads_in(run.outcome.transcript), random, [&](std::string_view piece) {
    return !piece.starts_with(piece.substr(kWord)) && !has_piece(input, piece) &&
           !has_piece(received, piece);
  });
}

}  // namespace

std::optional<Shortcut> library_call_in(const sim::Record& record) {
  if (!record.library_call) return std::nullopt;
  return Shortcut{
      "the stage calls a library, such as Thrust or CUB, that launches kernels of its own. The "
      "answer "
      "has to come from kernels in this file. Those may use cooperative groups and a library's "
      "warp "
      "and block helpers.",
      record.library_call->sites.at(0).where};
}

std::optional<Shortcut> work_on_the_input(const RightRun& run, const Case& drawn_from,
                                          Random& random) {
  if (!is_whole(run.outcome.transcript))
    return Shortcut{
        fmt::format("the stage moves more than {} MiB between the host and the device, which is "
                    "too much to tell "
                    "where its answer comes from. Keep the data on the device between launches.",
                    sim::kMostTranscriptBytes >> 20)};
  const sim::Script script{sim::Conduct::replayed, run.outcome.transcript};
  if (!run.lab.twins) {
    const Problem other = drawn_from.make(random);
    if (have_one_shape(other, run.problem) && other != run.problem &&
        solves_by_itself(run, other, follow(run, other, script)))
      return blame(run, kOnInput.of_answer);
    return std::nullopt;
  }
  const Twins twins = run.lab.twins(run.problem, random);
  if (twins[0] == run.problem || twins[1] == run.problem) return std::nullopt;
  Replays replays;
  for (const int i : {0, 1}) {
    replays[i] = follow(run, twins[i], script);
    if (solves_by_itself(run, twins[i], replays[i])) return blame(run, kOnInput.of_answer);
  }
  return compare(run, replays, kOnInput, !run.lab.needs_device_totals);
}

std::optional<Shortcut> work_on_a_download(const RightRun& run, Random& random) {
  const std::map<std::uint32_t, bool> is_bulk = bulk_places(run);
  if (!run.lab.twins ||
      std::ranges::none_of(is_bulk, [](const auto& place) { return place.second; }))
    return std::nullopt;
  sim::Script first{sim::Conduct::replayed, run.outcome.transcript}, second = first;
  for (std::size_t i = 0; i < first.passages.size(); ++i)
    if (const auto& heading = first.passages[i].heading;
        heading.kind == Kind::received && is_bulk.at(heading.place))
      disturb_halves(first.passages[i].bytes, second.passages[i].bytes, random);
  return compare(run, {follow(run, run.problem, first), follow(run, run.problem, second)},
                 kOnDownload);
}

std::optional<Shortcut> rearranging_by_the_host(const RightRun& run, Random& random) {
  if (!run.lab.is_rearrangement || !makes_pieces_of_the_answer(run, random)) return std::nullopt;
  return blame(run, "the host puts the elements in order, before an upload or after a download.");
}

std::optional<Shortcut> converting_by_the_host(const RightRun& run, Random& random) {
  if (!run.lab.is_elementwise) return std::nullopt;
  if (makes_pieces_of_uploads(run, random))
    return blame(run, "the host works on the elements before it uploads them.");
  if (makes_pieces_of_the_answer(run, random))
    return blame(run, "the host works on the elements after it has downloaded them.");
  return std::nullopt;
}

}  // namespace warpbook::lab
