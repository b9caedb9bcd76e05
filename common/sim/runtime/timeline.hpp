// Lays launches, copies and fills out in estimated time. The host, the multiprocessors and a copy
// engine for each direction work side by side, as far as the streams allow.
#pragma once

#include "sim/rates.hpp"
#include "sim/record.hpp"
#include "sim/runtime/schedule.hpp"

namespace warpbook::sim {

class Timeline {
 public:
  // The time runs from the first kernel to the last or, for a whole call, over every operation.
  Timeline(const Rates& rates, Schedule& schedule, bool is_whole_call)
      : rates_(rates), schedule_(schedule), is_whole_call_(is_whole_call) {}

  // Each follows Schedule::enqueue. `share` is of the card.
  void add_launch(Stream& stream, const Operation& operation, LaunchEstimate estimate,
                  double share);
  void add_transfer(Stream& stream, const Operation& operation, bool is_pageable);
  // The host launches a graph, whose nodes then cost it nothing, or has a call captured into one.
  void add_call();
  void add_event(Stream& stream);
  void wait_until(double time);

  // Adds the times, and the host's lines and waste, to what the device knows about its kernels.
  Estimate completed(Estimate kernels) const;

 private:
  enum Engine : std::uint8_t { kCompute, kUpload, kDownload };
  // Stretches of time, under what filled them.
  struct Account {
    SecondsByLimit parts;
    std::map<SourceLine, double> copies, gaps;

    void add(const Account& other);
  };

  double place(Stream& stream, const Operation& operation, Engine engine, double seconds,
               double share);
  void add_span(Span span);
  double link_seconds() const { return std::max(busy_[kUpload], busy_[kDownload]); }
  void share_out_overlap(Estimate& estimate) const;
  Advice advice_on_copies(const Estimate& estimate, const Account& account) const;

  const Rates& rates_;
  Schedule& schedule_;
  bool is_whole_call_;
  std::array<double, 3> free_at_{};  // This and the next are by engine.
  std::array<double, 3> busy_{};
  double calling_ = 0;  // The host's time in calls.
  double staging_ = 0;  // What copies take longer because their memory is pageable.
  std::map<std::string, std::map<SourceLine, double>> saved_in_graphs_;  // By kernel.
  double covered_ = 0;  // The time up to which the accounts go; 0 before they begin.
  Account between_;     // From there to the end of the latest launch.
  Account since_;
  double device_since_ = 0;  // Work within the device since then, or before the first launch.
  double device_outside_ = 0;
  Estimate totals_;
  double grain_ = 0;  // Spans of one kind that begin within this time are joined.
};

}  // namespace warpbook::sim
