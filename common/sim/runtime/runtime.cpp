#include "sim/runtime/runtime.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "sim/runtime/allocations.hpp"
#include "sim/runtime/libraries.hpp"
#include "sim/runtime/work.hpp"

namespace warpbook::sim {
namespace {

constexpr int kUnsupportedStatus = 3;

// A loop that waits for an answer from a failed device, and checks no error, would never end.
constexpr int kMaxIgnoredFaults = 10'000;

Runtime* instance = nullptr;

const char* required_setting(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) throw SystemError("the simulator runs only under the warpbook command");
  return value;
}

std::uint64_t number_setting(const char* name, std::uint64_t otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoull(value) : otherwise;
}

std::vector<std::string> paths_in(const char* name) {
  const std::vector<std::string_view> lines = io::split_lines(required_setting(name));
  return {lines.begin(), lines.end()};
}

std::optional<Focus> chosen_focus() {
  const char* const text = std::getenv(setting::kFocus);
  return text != nullptr ? std::optional(decode_focus(text)) : std::nullopt;
}

std::optional<Rates> chosen_rates() {
  const char* const text = std::getenv(setting::kConstants);
  const bool reads_times = host::imports().reads_event_times;
  if (text == nullptr || (number_setting(setting::kEstimate, 0) == 0 && !reads_times))
    return std::nullopt;
  Constants constants;
  std::istringstream words(text);
  for (std::string name; words >> name;) words >> constants[name];
  return Rates{std::move(constants)};
}

std::optional<RealCard> chosen_real_card() {
  const char* const machine_code = std::getenv(setting::kMachineCode);
  if (machine_code == nullptr) return std::nullopt;
  return RealCard(machine_code, required_setting(setting::kTracingModule));
}

// A sampled program sees the card that it is estimated for.
Card chosen_card(const Runtime& state) {
  const int architecture = std::stoi(required_setting(setting::kArchitecture));
  if (state.real_card) return RealCard::limits(architecture);
  Card card = state.is_sampled ? state.rates->card : card_for(architecture, Card{}.multiprocessors);
  card.architecture = architecture;
  card.multiprocessors = number_setting(setting::kMultiprocessors, card.multiprocessors);
  return card;
}

Estimate whole_estimate(Runtime& state) {
  Estimate estimate = state.timeline->completed(state.device.estimate());
  const int real = state.rates->card.multiprocessors;
  if (state.has_asked_for_size && state.card.multiprocessors != real)
    estimate.caveats.push_back(fmt::format(
        "The program was told of {} multiprocessors. If it sizes its grids by that, run it with "
        "--multiprocessors {}.",
        state.card.multiprocessors, real));
  return estimate;
}

[[noreturn]] void stop(Runtime& state, int status) {
  finish_record(state);
  host::end(status);
}

// Runs after the destructors of the program's own static objects, which may free memory.
[[gnu::destructor]] void finish_at_exit() {
  if (instance == nullptr) return;
  Runtime& state = *instance;
  const std::lock_guard lock(host::mutex());
  if (state.fault == cudaSuccess) warn_of_leaks(state);
  // It has found too few, and given up.
  if (state.imports.uses_peers && state.has_counted_devices && !state.last_asynchronous)
    state.recorder.lack(second_gpu());
  if (!state.kernel_output.empty())
    state.recorder.warn({.kind = FindingKind::lost_output,
                         .message = "the program ended without waiting for a kernel that prints",
                         .advice = "A GPU may lose that output. Call cudaDeviceSynchronize()."});
  finish_record(state);
}

}  // namespace

Runtime::Runtime()
    : is_sampled(number_setting(setting::kEstimate, 0) == 2),
      recorder(host::is_apart()
                   ? descriptor::kJournal
                   : open(required_setting(setting::kJournal), O_WRONLY | O_APPEND | O_CLOEXEC)),
      rates(chosen_rates()),
      real_card(chosen_real_card()),
      card(chosen_card(*this)),
      device(
          {.sources = paths_in(setting::kSources),
           .own_headers = paths_in(setting::kOwnHeaders),
           .card = card,
           .instruction_budget =
               number_setting(setting::kInstructionBudget,
                              is_sampled ? kSampledBlockInstructions : kDefaultInstructionBudget),
           .spares_finite_loops =
               !is_sampled && std::getenv(setting::kInstructionBudget) == nullptr,
           .print = [this](std::string_view text) { kernel_output += text; },
           .locate = host_line,
           .fetch = host::is_apart() ? [this](const Allocation& memory) { crossing->fetch(memory); }
                                     : DeviceOptions::Fetch{},
           .resources = io::read_file(required_setting(setting::kResources)),
           .debug_ptx = [] { return io::read_file(required_setting(setting::kDebugPtx)); },
           .focus = chosen_focus(),
           .takes_survey = number_setting(setting::kSurvey, 0) != 0,
           .rates = rates ? &*rates : nullptr,
           .is_sampled = is_sampled,
           .uploads_flush_cache = number_setting(setting::kUploadsFlushCache, 0) != 0}) {
  if (rates) timeline.emplace(*rates, schedule, number_setting(setting::kWholeCall, 0) != 0);
  if (host::is_apart())
    crossing.emplace(device, real_card ? &*real_card : nullptr,
                     number_setting(setting::kTranscriptBytes, kMostTranscriptBytes));
}

Runtime& runtime() {
  static Runtime* const state = instance = new Runtime;
  return *state;
}

void blame_caller(Runtime& state, Finding finding, std::string action) {
  finding.sites.insert(finding.sites.begin(),
                       {host_line(state.recorder.caller()), std::move(action)});
  state.recorder.report(std::move(finding));
}

void require_first_device(Runtime& state, int device) {
  if (device > 0) {
    Finding lack = second_gpu();
    lack.sites = {
        {host_line(state.recorder.caller()), fmt::format("the host asks for device {}", device)}};
    state.recorder.warn(std::move(lack));
  }
  require(device == 0, cudaErrorInvalidDevice);
}

cudaError_t answer(const std::function<void(Runtime&)>& body) {
  Runtime& state = runtime();
  const std::lock_guard lock(host::mutex());
  cudaError_t error = cudaSuccess;
  try {
    body(state);
  } catch (const Refusal& refusal) {
    error = refusal.error;
    if (error != cudaErrorNotReady) host::last_error() = error;
  } catch (const std::exception& failure) {
    stop_at_unsupported(state,
                        {.kind = FindingKind::unsupported,
                         .message = fmt::format("the simulator failed: {}", failure.what())});
  }
  state.recorder.end_call();
  return error;
}

cudaError_t answer_unless_faulted(const std::function<void(Runtime&)>& body) {
  return answer([&](Runtime& state) {
    static int refused = 0;
    if (state.fault_seen && ++refused > kMaxIgnoredFaults) stop(state, EXIT_FAILURE);
    require(!state.fault_seen, state.fault);
    body(state);
  });
}

void stop_at_unsupported(Runtime& state, Finding unsupported) {
  state.recorder.lack(std::move(unsupported));
  stop(state, kUnsupportedStatus);
}

void stop_at_unsupported(Runtime& state, std::string_view feature) {
  stop_at_unsupported(state, {.kind = FindingKind::unsupported,
                              .message = fmt::format("the simulator does not support {}", feature),
                              .sites = {{host_line(state.recorder.caller()), "the host needs it"}},
                              .advice = "docs/simulator.md lists what it supports."});
}

void stop_at_missing_function(const char* name) {
  host::mutex().lock();
  stop_at_unsupported(runtime(), describe_missing_function(name));
}

void finish_record(Runtime& state) {
  static bool finished = false;
  host::guard({});
  if (!std::exchange(finished, true)) {
    state.recorder.add(state.device.line_profiles());
    // A program that crashes in the simulator may leave that in no state to go on.
    if (state.timeline && !state.copying) state.recorder.add(whole_estimate(state));
  }
  state.recorder.flush();
  if (state.crossing) state.crossing->flush();
  deliver_kernel_output(state);
}

}  // namespace warpbook::sim
