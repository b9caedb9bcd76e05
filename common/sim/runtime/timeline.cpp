#include "sim/runtime/timeline.hpp"

#include <utility>

namespace warpbook::sim {
namespace {

constexpr double kMiB = kKiB * kKiB;
constexpr std::size_t kMostSpans = 2000;
constexpr std::size_t kMostHostSites = 3;
// Of a launch's fixed cost on the device, a node of a graph is taken to save this much.
constexpr double kSavedInGraph = 0.5;
constexpr double kLeastSaving = 10e-6;  // Waste that is shorter does not matter, however gross.

double sum_of(const std::map<SourceLine, double>& lines) {
  double sum = 0;
  for (const auto& [where, seconds] : lines) sum += seconds;
  return sum;
}

// The link's times have the call and the wait for its end in them.
double transfer_seconds(const Link& link, double bytes, const Rates& rates) {
  return std::max(link.word - rates.call - rates.wake_up, link.word / 10) +
         std::min(bytes / kMiB, 1.0) * std::max(link.mebibyte - link.word, 0.0) +
         std::max(bytes - kMiB, 0.0) * link.per_byte;
}

void take_off_fixed_cost(LaunchEstimate& launch, double seconds) {
  launch.seconds -= seconds;
  launch.bounds[Limit::launches] -= seconds;
  if (launch.limit == Limit::launches) launch.limit = launch.bounds.largest();
}

// The device has charged each launch its whole fixed cost, to its kernel and to the host's line.
void refund(Estimate& estimate, const std::string& name,
            const std::map<SourceLine, double>& saved) {
  for (KernelEstimate& kernel : estimate.kernels)
    if (kernel.kernel == name) take_off_fixed_cost(kernel.total, sum_of(saved));
  for (LineTime& line : estimate.lines)
    if (const auto own = saved.find(line.where); own != saved.end()) line.seconds -= own->second;
}

void advise(Estimate& estimate, const std::map<SourceLine, double>& lines, const char* action,
            Advice advice) {
  std::vector<LineTime> ranked;
  ranked.reserve(lines.size());
  for (const auto& [where, seconds] : lines) ranked.push_back({where, seconds});
  std::ranges::stable_sort(ranked, std::greater{}, &LineTime::seconds);
  for (const LineTime& line : ranked)
    if (advice.sites.size() < kMostHostSites && 4 * line.seconds >= ranked[0].seconds)
      advice.sites.push_back({line.where, action});
  estimate.lines.insert(estimate.lines.end(), ranked.begin(), ranked.end());
  estimate.advice.push_back(std::move(advice));
}

}  // namespace

void Timeline::Account::add(const Account& other) {
  parts.add(other.parts);
  for (const auto& [where, seconds] : other.copies) copies[where] += seconds;
  for (const auto& [where, seconds] : other.gaps) gaps[where] += seconds;
}

void Timeline::add_call() {
  schedule_.host().time += rates_.call;
  calling_ += rates_.call;
}

// Returns the time that it adds to what the accounts cover.
double Timeline::place(Stream& stream, const Operation& operation, Engine engine, double seconds,
                       double share) {
  if (!stream.is_in_graph) add_call();
  const double start = std::max({schedule_.host().time, stream.progress.time, free_at_[engine]});
  const double end = start + seconds;
  free_at_[engine] = start + share * seconds;
  schedule_.finish_at(stream, end);
  add_span({operation.kind, operation.kernel, operation.where, stream.known_as(), 1, start, end,
            seconds});
  totals_.whole_seconds = std::max(totals_.whole_seconds, end);
  busy_[engine] += seconds;

  if (covered_ == 0 && !is_whole_call_) {
    if (operation.kind != "launch") return 0;
    covered_ = start;
  }
  if (start > covered_) {
    // The card stands idle while the host makes this call. For a copy, that is part of its price.
    const bool is_copy = engine != kCompute;
    since_.parts[is_copy ? Limit::copies : Limit::launches] += start - covered_;
    (is_copy ? since_.copies : since_.gaps)[operation.where] += start - covered_;
  }
  const double added = std::max(end - std::max(start, covered_), 0.0);
  covered_ = std::max(covered_, end);
  return added;
}

void Timeline::add_launch(Stream& stream, const Operation& operation, LaunchEstimate estimate,
                          double share) {
  if (covered_ == 0) device_outside_ = device_since_;
  device_since_ = 0;
  if (stream.is_in_graph) {
    const double saved = kSavedInGraph * rates_.launch;
    take_off_fixed_cost(estimate, saved);
    saved_in_graphs_[operation.kernel][operation.where] += saved;
  }
  const double added = place(stream, operation, kCompute, estimate.seconds, share);
  between_.parts[estimate.limit] += added;
  between_.add(std::exchange(since_, {}));
  totals_.bounds.add(estimate.bounds);
}

void Timeline::add_transfer(Stream& stream, const Operation& operation, bool is_pageable) {
  const double bytes = operation.bytes;
  if (operation.kind == "fill" || operation.kind == "device-copy") {
    const double streaming =
        bytes *
        (operation.kind == "fill" ? rates_.fill_byte : 2 * rates_.dram_copy_byte / rates_.hertz);
    const double fixed = operation.kind == "fill" ? rates_.fill : rates_.device_copy;
    device_since_ += fixed + streaming;
    totals_.bounds[Limit::dram] += streaming;
    const double added = place(stream, operation, kCompute, fixed + streaming, 1);
    since_.parts[streaming > fixed ? Limit::dram : Limit::launches] += added;
    totals_.lines.resize(std::max<std::size_t>(totals_.lines.size(), operation.where.line + 1));
    totals_.lines[operation.where.line].where = operation.where;
    totals_.lines[operation.where.line].seconds += fixed + streaming;
    return;
  }
  const bool is_upload = operation.kind == "upload";
  const auto& links = is_upload ? rates_.upload : rates_.download;
  const double seconds = transfer_seconds(links[is_pageable], bytes, rates_);
  staging_ += seconds - transfer_seconds(links[0], bytes, rates_);
  const double added = place(stream, operation, is_upload ? kUpload : kDownload, seconds, 1);
  since_.parts[Limit::copies] += added;
  if (added > 0) since_.copies[operation.where] += added;
  // The host itself moves pageable memory through a pinned buffer.
  if (is_pageable) schedule_.host().time = stream.progress.time;
}

void Timeline::add_event(Stream& stream) {
  schedule_.finish_at(stream, std::max(stream.progress.time, schedule_.host().time) + rates_.event);
}

void Timeline::wait_until(double time) {
  double& host = schedule_.host().time;
  if (time >= host) host = time + rates_.wake_up;
}

void Timeline::add_span(Span span) {
  std::vector<Span>& spans = totals_.timeline;
  for (auto earlier = spans.rbegin();
       earlier != spans.rend() && span.start - earlier->start < grain_; ++earlier)
    if (earlier->kind == span.kind && earlier->kernel == span.kernel) {
      earlier->count += span.count;
      earlier->busy += span.busy;
      earlier->end = std::max(earlier->end, span.end);
      return;
    }
  spans.push_back(std::move(span));
  if (spans.size() <= kMostSpans) return;
  grain_ = std::max(2 * grain_, 16 * spans.back().end / kMostSpans);
  for (Span& each : std::exchange(spans, {})) add_span(std::move(each));
}

// Time in which several things run is under whichever was queued first, so copies hide calls and
// kernels. If those have more to do than the link, they set the pace, and that time is theirs.
void Timeline::share_out_overlap(Estimate& estimate) const {
  using enum Limit;
  const auto take = [&](Limit limit, double busy, double counted) {
    if (busy <= link_seconds()) return;
    const double hidden = std::clamp(busy - counted, 0.0, estimate.parts[copies]);
    estimate.parts[copies] -= hidden;
    estimate.parts[limit] += hidden;
  };
  take(launches, calling_, estimate.parts[launches]);
  if (!estimate.kernels.empty())
    take(estimate.kernels.front().total.limit, busy_[kCompute],
         estimate.seconds - estimate.parts[copies]);
  estimate.bounds[copies] = std::max(estimate.parts[copies], link_seconds());
  estimate.bounds[launches] = std::max(estimate.bounds[launches], calling_);
}

// A whole call cannot do without its copies. It can only speed them up, or hide them.
Advice Timeline::advice_on_copies(const Estimate& estimate, const Account& account) const {
  const double waiting = sum_of(account.copies);
  if (!is_whole_call_)
    return {.kind = AdviceKind::copies,
            .message = "the card waits for copies between one kernel and the next",
            .remedy = "Keep the data on the card, and copy only what the host needs.",
            .seconds = waiting};
  const double busiest = std::max({link_seconds(), calling_, busy_[kCompute]});
  if (staging_ >= kGrossShare * estimate.seconds)
    return {.kind = AdviceKind::copies,
            .message = "the card waits for copies from or to pageable memory",
            .remedy = "Use pinned memory, which the card reads and writes directly.",
            .seconds = std::min(waiting, staging_)};
  return {.kind = AdviceKind::copies,
          .message = "copies and kernels take turns",
          .remedy = "Let the copies overlap with each other and with kernels, in several streams.",
          .seconds = std::min(waiting, estimate.seconds - busiest)};
}

Estimate Timeline::completed(Estimate estimate) const {
  for (const auto& [kernel, saved] : saved_in_graphs_) refund(estimate, kernel, saved);
  std::ranges::stable_sort(estimate.kernels, std::greater{},
                           [](const KernelEstimate& kernel) { return kernel.total.seconds; });
  estimate.device_seconds = busy_[kCompute];
  estimate.whole_seconds = totals_.whole_seconds;
  estimate.timeline = totals_.timeline;
  Account account = between_;
  if (is_whole_call_) {
    account.add(since_);
    estimate.seconds = estimate.whole_seconds;
  } else {
    account.parts[Limit::dram] += device_outside_ + device_since_;
    for (const double part : account.parts.values) estimate.seconds += part;
  }
  estimate.parts = account.parts;
  estimate.bounds = totals_.bounds;
  estimate.bounds[Limit::copies] = estimate.parts[Limit::copies];
  estimate.bounds[Limit::launches] += sum_of(account.gaps);
  if (is_whole_call_) share_out_overlap(estimate);
  for (const LineTime& line : totals_.lines)
    if (line.seconds > 0) estimate.lines.push_back(line);

  advise(estimate, account.copies, "the host copies", advice_on_copies(estimate, account));
  advise(estimate, account.gaps, "the host calls",
         {.kind = AdviceKind::launches,
          .message = "kernels end sooner than the host can launch the next",
          .remedy = "Do the work of many launches in one.",
          .seconds = sum_of(account.gaps)});
  std::erase_if(estimate.advice, [&](const Advice& advice) {
    return advice.seconds < std::max(kGrossShare * estimate.seconds, kLeastSaving);
  });
  std::ranges::stable_sort(estimate.advice, std::greater{}, &Advice::seconds);
  return estimate;
}

}  // namespace warpbook::sim
